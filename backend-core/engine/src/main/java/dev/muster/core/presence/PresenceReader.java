package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.StoreMonitor;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.people.Profile;
import dev.muster.core.people.Relations;
import dev.muster.core.shard.Priority;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads presence: from the live store, and from the durable store for a user of whom the live one has no record. */
final class PresenceReader {

    /** How far a reading can be trusted. */
    enum Confidence {
        SETTLED,
        /** The leases disagree with the stored state, so a settle is due. The status follows the leases. */
        UNSETTLED,
        /** The user seems offline, but the store may only have lost their lease. */
        IN_DOUBT
    }

    private static final Duration STATUSES_WITHIN = ofSeconds(1);

    record StatusRead(PresenceStatus status, Confidence confidence) {}

    private final LeaseStore leases;
    private final LastSeenStore lastSeen;
    private final People people;
    private final StoreMonitor trust;
    private final Scheduler scheduler;
    private final Loop loop;
    private final FailureCounter privacyFailures;
    private final PresenceSettings settings;

    PresenceReader(
            LeaseStore leases,
            LastSeenStore lastSeen,
            People people,
            LoopContext context,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        privacyFailures = telemetry.failures(BackgroundWork.PRIVACY_READ);
        this.leases = leases;
        this.lastSeen = lastSeen;
        this.people = people;
        trust = context.store();
        scheduler = context.scheduler();
        this.loop = loop;
        this.settings = settings;
    }

    /** The users' presence in order, as a viewer may see it, or with no viewer as it is. */
    CompletableFuture<List<VisiblePresence>> query(@Nullable UserId viewer, List<UserId> users, boolean partial) {
        if (users.size() > settings.maxWatched()) {
            throw Refusal.pastLimit("users in one query", settings.maxWatched(), "limits.watch");
        }
        List<UserId> distinct = users.stream().distinct().toList();
        Function<UserId, CompletableFuture<Optional<Profile>>> profiles = viewer == null
                ? profilesIfQuick(distinct)
                : user -> privacyFailures.orEmpty(people.profiles().read(user));
        CompletableFuture<Optional<Relations>> relations = viewer == null
                ? completedFuture(Optional.empty())
                : privacyFailures.orEmpty(people.relations().read(viewer));
        Map<UserId, VisiblePresence> seen = new HashMap<>();
        return relations
                .thenCompose(known -> scheduler.inTurns(
                        distinct,
                        user -> user,
                        user -> profiles.apply(user)
                                .thenCompose(found -> {
                                    Profile profile = found.orElse(null);
                                    Visibility visibility = viewer == null
                                            ? Visibility.FULL
                                            : Visibility.of(
                                                    viewer, user, profile, known.orElse(null), settings.openToAll());
                                    return partial
                                            ? seeOrMark(user, visibility, profile)
                                            : see(user, visibility, profile);
                                })
                                .thenAcceptAsync(one -> seen.put(user, one), loop)))
                .thenApply(done -> users.stream().map(seen::get).toList());
    }

    /** A role needs profiles only for their statuses, so it goes on without them if the durable store is down or slow. */
    private Function<UserId, CompletableFuture<Optional<Profile>>> profilesIfQuick(List<UserId> users) {
        CompletableFuture<Map<UserId, Profile>> all = privacyFailures.orElse(
                people.readProfiles(users)
                        .thenApply(found -> IntStream.range(0, users.size())
                                .boxed()
                                .collect(Collectors.toMap(users::get, found::get))),
                Map.of());
        CompletableFuture<Void> waited = loop.doneOrAfter(all, STATUSES_WITHIN);
        return user -> waited.thenApply(
                over -> Optional.ofNullable(all.getNow(Map.of()).get(user)));
    }

    /** Whether the user's shard is away or in doubt. */
    boolean isUntrusted(UserId user) {
        return trust.isUntrusted(user);
    }

    /** Completes on the loop. */
    CompletableFuture<StatusRead> read(UserId user) {
        return scheduler.run(Priority.READ, user, () -> leases.read(user)).thenCompose(found -> {
            Account account = found.account();
            if (account != null && account.state() == found.leased()) {
                StatusRead settled = new StatusRead(PresenceStatus.of(account), Confidence.SETTLED);
                return account.state() == State.OFFLINE
                        ? confirmed(user, completedFuture(settled))
                        : completedFuture(settled);
            }
            PresenceStatus byLeases =
                    new PresenceStatus(found.leased(), account == null ? 0 : account.revision(), null);
            StatusRead unsettled = new StatusRead(byLeases, Confidence.UNSETTLED);
            if (found.leased() != State.OFFLINE) {
                return completedFuture(unsettled);
            }
            return confirmed(user, account == null ? fromDurable(user) : completedFuture(unsettled));
        });
    }

    /**
     * A failover can roll an account back to offline, or lose it. So the store is checked before any answer of offline
     * is trusted.
     */
    private CompletableFuture<StatusRead> confirmed(UserId user, CompletableFuture<StatusRead> offline) {
        return loop.on(trust.confirm(user)
                .thenCombine(
                        offline,
                        (sure, reading) -> sure ? reading : new StatusRead(reading.status(), Confidence.IN_DOUBT)));
    }

    private CompletableFuture<StatusRead> fromDurable(UserId user) {
        return lastSeen.load(user)
                .thenApply(saved -> saved.map(last -> new PresenceStatus(
                                State.OFFLINE, last.revision(), last.activity().at()))
                        .orElse(PresenceStatus.of(Account.NEVER_SEEN)))
                .thenApply(status -> new StatusRead(status, Confidence.SETTLED));
    }

    private CompletableFuture<VisiblePresence> seeOrMark(
            UserId user, Visibility visibility, @Nullable Profile profile) {
        return see(user, visibility, profile)
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? completedFuture(VisiblePresence.unavailable(user))
                        : failedFuture(failure));
    }

    /** An invisible user must be unavailable whenever an offline one would be, or the answer would give them away. */
    private CompletableFuture<VisiblePresence> see(UserId user, Visibility visibility, @Nullable Profile profile) {
        if (visibility == Visibility.MASKED && trust.isUntrusted(user)) {
            return failedFuture(inDoubt());
        } else if (!visibility.needsStatus()) {
            return completedFuture(visibility.show(user, null, null));
        }
        return read(user).thenApply(reading -> {
            if (reading.confidence() == Confidence.IN_DOUBT) {
                throw inDoubt();
            }
            return visibility.show(user, reading.status(), profile);
        });
    }

    private static Unavailable inDoubt() {
        return new Unavailable("The live store is being restored, so it cannot yet say who is offline.");
    }
}
