package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InboxKey;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;

/** The {@link HeapStore}'s inbox index. */
final class HeapInboxIndex implements InboxIndex {
    private record Key(UserId user, ThreadId thread) {}

    private final Map<Key, Long> active = new LinkedHashMap<>();
    private final Map<Key, Parked> parked = new LinkedHashMap<>();
    private final Map<UserId, Instant> begun = new HashMap<>();
    private Instant olderNodeSeen = Instant.EPOCH;

    @Override
    public CompletableFuture<List<ThreadId>> active(UserId user) {
        return completedFuture(active.keySet().stream()
                .filter(key -> key.user().equals(user))
                .map(Key::thread)
                .toList());
    }

    @Override
    public CompletableFuture<Void> activate(UserId user, ThreadId thread, long revision) {
        active.merge(new Key(user, thread), revision, Math::max);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> deactivate(UserId user, ThreadId thread, long revision) {
        active.computeIfPresent(new Key(user, thread), (key, has) -> has > revision ? has : null);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> park(Parked entry) {
        parked.merge(
                new Key(entry.user(), entry.thread()),
                entry,
                BinaryOperator.maxBy(Comparator.comparingLong(Parked::revision)));
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> unpark(Parked entry) {
        parked.computeIfPresent(
                new Key(entry.user(), entry.thread()), (key, has) -> has.revision() > entry.revision() ? has : null);
        return Futures.done();
    }

    @Override
    public CompletableFuture<List<Parked>> parked(UserId user, InboxKey after, Instant since, int most) {
        return completedFuture(parked.values().stream()
                .filter(entry -> entry.user().equals(user)
                        && entry.key().compareTo(after) > 0
                        && !entry.at().isBefore(since))
                .sorted(Comparator.comparing(Parked::key))
                .limit(most)
                .toList());
    }

    @Override
    public CompletableFuture<List<Parked>> parkedIn(ThreadId thread) {
        return completedFuture(parked.values().stream()
                .filter(entry -> entry.thread().equals(thread))
                .toList());
    }

    @Override
    public CompletableFuture<Optional<Parked>> parkedFor(UserId user, ThreadId thread) {
        return completedFuture(Optional.ofNullable(parked.get(new Key(user, thread))));
    }

    @Override
    public CompletableFuture<Boolean> isBuilt(UserId user) {
        return completedFuture(begun.getOrDefault(user, Instant.EPOCH).isAfter(olderNodeSeen));
    }

    @Override
    public CompletableFuture<Void> markBuilt(UserId user, Instant begunAt) {
        begun.put(user, begunAt);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> markOlderNodeSeen(Instant at) {
        olderNodeSeen = Collections.max(List.of(olderNodeSeen, at));
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return UserDataSite.together(List.of(
                HeapStore.place(
                        PLACE, active.keySet(), (key, user) -> key.user().equals(user)),
                HeapStore.place(
                        PLACE, parked.keySet(), (key, user) -> key.user().equals(user)),
                HeapStore.place(PLACE, begun.keySet(), UserId::equals)));
    }
}
