package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Reservations;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Enforces {@code limits.threads} and {@code limits.invitations} on new memberships. */
final class JoinLimits {
    private static final int USERS_AT_ONCE = 16;
    private static final int THREADS_AT_ONCE = 16;
    private static final int MAX_TRIES = 50;

    private final ThreadRepository repository;
    private final ThreadLists lists;
    private final InvitationStore invitations;
    private final Fences fences;
    private final Clock clock;
    private final Loop loop;
    private final Telemetry telemetry;
    private final ThreadSettings settings;
    private final Reservations<ThreadId> reservations;

    JoinLimits(
            ThreadRepository repository,
            ThreadLists lists,
            InvitationStore invitations,
            Fences fences,
            Clock clock,
            Loop loop,
            Telemetry telemetry,
            ThreadSettings settings) {
        this.repository = repository;
        this.lists = lists;
        this.invitations = invitations;
        this.fences = fences;
        this.clock = clock;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        reservations = new Reservations<>(loop);
    }

    /** Adds some users to a thread, if each has room for one more. It may be called from any thread. */
    <T> CompletableFuture<T> withRoom(ThreadId thread, List<UserId> users, Supplier<CompletableFuture<T>> join) {
        if (settings.threads() == 0) {
            return join.get();
        }
        return loop.call(() -> reservations.during(
                users.stream().collect(Collectors.toMap(user -> user, user -> thread)),
                earlier -> Futures.inBatches(users, USERS_AT_ONCE, user -> checkRoom(user, thread, earlier.apply(user)))
                        .thenCompose(room -> join.get())));
    }

    /**
     * Counts invitations against a user's daily limit, or refuses them all. A repeat has the same {@code key}, and is
     * not counted twice.
     */
    CompletableFuture<Void> spend(UserId user, int count, String key) {
        return settings.invitations() == 0
                ? Futures.done()
                : fences.guard(List.of(user), () -> spend(user, count, key, MAX_TRIES));
    }

    private CompletableFuture<Void> spend(UserId user, int count, String key, int tries) {
        return invitations.countOf(user).thenCompose(before -> {
            // Around midnight, another node may be a day ahead of this one.
            long day = Math.max(
                    LocalDate.ofInstant(clock.now(), ZoneOffset.UTC).toEpochDay(),
                    before.map(InvitationStore.DailyCount::day).orElse(0L));
            Optional<InvitationStore.DailyCount> today = before.filter(made -> made.day() == day);
            int total = today.map(InvitationStore.DailyCount::count).orElse(0) + count;
            if (today.filter(made -> made.key().equals(key)).isPresent()) {
                return Futures.done();
            } else if (total > settings.invitations()) {
                telemetry.count(Count.INVITATIONS_REFUSED);
                throw Refusal.pastLimit(
                        "others added to threads in a day", settings.invitations(), "limits.invitations");
            } else if (tries == 0) {
                throw new Unavailable("This user is adding members on too many nodes at once.");
            }
            return invitations
                    .replaceCount(user, before.orElse(null), new InvitationStore.DailyCount(day, total, key))
                    .thenCompose(replaced -> replaced ? Futures.done() : spend(user, count, key, tries - 1));
        });
    }

    /** A user's list may name threads that they have left, so before refusing, it counts their real memberships. */
    private CompletableFuture<Void> checkRoom(UserId user, ThreadId thread, Set<ThreadId> reserved) {
        int limit = settings.threads();
        return repository.store().currentThreadsOf(user, limit).thenCompose(listed -> {
            if (!listed.contains(thread) && Reservations.fits(thread, Set.copyOf(listed), reserved, limit)) {
                return Futures.done();
            }
            return memberships(user, limit).thenAccept(found -> {
                if (!Reservations.fits(thread, found, reserved, limit)) {
                    telemetry.count(Count.THREADS_REFUSED);
                    throw Refusal.pastLimit("threads per user", limit, "limits.threads");
                }
            });
        });
    }

    /** The threads that a user is really a member of. It may stop counting once it has reached the limit. */
    private CompletableFuture<Set<ThreadId>> memberships(UserId user, int most) {
        Set<ThreadId> found = ConcurrentHashMap.newKeySet();
        return repository
                .store()
                .currentThreadsOf(user, most)
                .thenCompose(threads -> lists.heads(threads)
                        .thenCompose(heads -> Futures.inBatches(
                                heads,
                                THREADS_AT_ONCE,
                                listed -> repository
                                        .isMember(user, listed.thread(), listed.head(), clock.now())
                                        .thenAccept(isMember -> {
                                            if (isMember) {
                                                found.add(listed.thread());
                                            }
                                        })))
                        .thenCompose(counted -> threads.size() < most || found.size() >= settings.threads()
                                ? completedFuture(found)
                                : memberships(user, (int) Math.min(ThreadStore.ALL, 2L * most))));
    }
}
