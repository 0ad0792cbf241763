package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Says who shares a thread with a user. It writes nothing, and may be used from any thread. */
public final class FellowMembers {
    private static final int AT_ONCE = 16;

    private final ThreadRepository repository;

    FellowMembers(ThreadRepository repository) {
        this.repository = repository;
    }

    /** False too if there is no such thread. */
    public CompletableFuture<Boolean> isMember(UserId user, ThreadId thread) {
        return membersOf(thread).thenApply(members -> members.contains(user));
    }

    /**
     * Those of the candidates who are in some thread with the user now. It reads at most the user's own threads, and a short
     * list for each candidate, however many threads those are in.
     */
    public CompletableFuture<Set<UserId>> among(List<UserId> candidates, UserId user) {
        Set<UserId> undecided = ConcurrentHashMap.newKeySet();
        undecided.addAll(candidates);
        Set<UserId> fellows = ConcurrentHashMap.newKeySet();
        return candidates.isEmpty()
                ? completedFuture(fellows)
                : repository
                        .store()
                        .currentThreadsOf(user, ThreadStore.ALL)
                        .thenCompose(own -> worthReading(own, candidates))
                        .thenCompose(threads -> Futures.inBatches(
                                threads,
                                AT_ONCE,
                                thread -> undecided.isEmpty()
                                        ? Futures.done()
                                        : membersOf(thread)
                                                .thenAccept(members -> candidates.stream()
                                                        .filter(other -> members.contains(user)
                                                                && members.contains(other)
                                                                && undecided.remove(other))
                                                        .forEach(fellows::add))))
                        .thenApply(done -> fellows);
    }

    /** A user with many threads need read only those that a candidate lists too, unless a candidate also has many. */
    private CompletableFuture<List<ThreadId>> worthReading(List<ThreadId> own, List<UserId> candidates) {
        if (own.size() <= ThreadLists.FEW) {
            return completedFuture(own);
        }
        Set<ThreadId> theirs = ConcurrentHashMap.newKeySet();
        AtomicBoolean whole = new AtomicBoolean(true);
        return Futures.inBatches(
                        candidates,
                        AT_ONCE,
                        other -> repository
                                .store()
                                .currentThreadsOf(other, ThreadLists.FEW + 1)
                                .thenAccept(some -> {
                                    theirs.addAll(some);
                                    if (some.size() > ThreadLists.FEW) {
                                        whole.set(false);
                                    }
                                }))
                .thenApply(read -> own.stream()
                        .filter(thread -> !whole.get() || theirs.contains(thread))
                        .toList());
    }

    private CompletableFuture<Set<UserId>> membersOf(ThreadId thread) {
        return repository
                .store()
                .head(thread)
                .thenCompose(head -> head.isEmpty()
                        ? completedFuture(Set.of())
                        : repository
                                .at(thread, head.get())
                                .thenApply(now -> now.info().members().keySet()));
    }
}
