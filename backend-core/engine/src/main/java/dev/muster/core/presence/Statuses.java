package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.people.Relations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads presence: from the live store, and from the durable store for a user of whom the live one has no record. */
public final class Statuses {
    private static final int READ_AT_ONCE = 100;

    /** How far a reading can be trusted. */
    enum Trust {
        SETTLED,
        /** The leases say something other than the record, so a settle is due. The status follows the leases. */
        UNSETTLED,
        /** The user seems offline, but the store may only have lost their lease. */
        IN_DOUBT
    }

    record Reading(Status status, Trust trust) {}

    private final Leases leases;
    private final LastSeenStore lastSeen;
    private final People people;
    private final Certainty certainty;
    private final Loop loop;
    private final PresenceSettings settings;

    public Statuses(
            Leases leases,
            LastSeenStore lastSeen,
            People people,
            Certainty certainty,
            Loop loop,
            PresenceSettings settings) {
        this.leases = leases;
        this.lastSeen = lastSeen;
        this.people = people;
        this.certainty = certainty;
        this.loop = loop;
        this.settings = settings;
    }

    /** The users' presence in order, as a viewer may see it, or with no viewer as it is. */
    public CompletableFuture<List<Seen>> query(@Nullable UserId viewer, List<UserId> users) {
        if (users.size() > settings.maxWatched()) {
            throw Refusal.pastLimit("users in one query", settings.maxWatched(), "limits.watch");
        }
        CompletableFuture<Optional<Relations>> relations = viewer == null
                ? completedFuture(Optional.empty())
                : orNothing(people.relations().read(viewer));
        Map<UserId, Seen> seen = new HashMap<>();
        return relations
                .thenCompose(known -> Futures.inBatches(
                        users.stream().distinct().toList(),
                        READ_AT_ONCE,
                        user -> access(viewer, user, known.orElse(null))
                                .thenCompose(access -> see(user, access))
                                .thenAcceptAsync(one -> seen.put(user, one), loop)))
                .thenApply(done -> users.stream().map(seen::get).toList());
    }

    /** Completes on the loop. */
    CompletableFuture<Reading> read(UserId user) {
        return loop.on(leases.read(user)).thenCompose(found -> {
            Account account = found.account();
            if (account != null && account.state() == found.leased()) {
                Reading settled = new Reading(Status.of(account), Trust.SETTLED);
                return account.state() == State.OFFLINE
                        ? confirmed(completedFuture(settled))
                        : completedFuture(settled);
            }
            Status byLeases = new Status(found.leased(), account == null ? 0 : account.revision(), null);
            Reading unsettled = new Reading(byLeases, Trust.UNSETTLED);
            if (found.leased() != State.OFFLINE) {
                return completedFuture(unsettled);
            }
            return confirmed(account == null ? fromDurable(user) : completedFuture(unsettled));
        });
    }

    /** A failover can roll a record back to offline just as it can lose one, so every offline answer is confirmed. */
    private CompletableFuture<Reading> confirmed(CompletableFuture<Reading> offline) {
        return loop.on(certainty
                .confirm()
                .thenCombine(
                        offline, (sure, reading) -> sure ? reading : new Reading(reading.status(), Trust.IN_DOUBT)));
    }

    private CompletableFuture<Reading> fromDurable(UserId user) {
        return lastSeen.load(user)
                .thenApply(saved -> saved.map(last -> new Status(
                                State.OFFLINE, last.revision(), last.activity().at()))
                        .orElse(Status.of(Account.NEVER_SEEN)))
                .thenApply(status -> new Reading(status, Trust.SETTLED));
    }

    private CompletableFuture<Access> access(@Nullable UserId viewer, UserId user, @Nullable Relations relations) {
        if (viewer == null) {
            return completedFuture(Access.FULL);
        }
        return orNothing(people.profiles().read(user))
                .thenApply(profile -> Access.of(viewer, user, profile.orElse(null), relations, settings.openToAll()));
    }

    private CompletableFuture<Seen> see(UserId user, Access access) {
        if (!access.needsStatus()) {
            return completedFuture(access.show(user, null));
        }
        return read(user).thenApply(reading -> {
            if (reading.trust() == Trust.IN_DOUBT) {
                throw new Unavailable("The live store is being restored, so it cannot yet say who is offline.");
            }
            return access.show(user, reading.status());
        });
    }

    private static <T> CompletableFuture<Optional<T>> orNothing(CompletableFuture<T> read) {
        return read.handle((value, failure) -> Optional.ofNullable(value));
    }
}
