package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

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

    /** Those of the candidates who are in some thread with the user now. One group often answers for many of them. */
    public CompletableFuture<Set<UserId>> among(List<UserId> candidates, UserId user) {
        Set<UserId> fellows = ConcurrentHashMap.newKeySet();
        return candidates.isEmpty()
                ? completedFuture(fellows)
                : threadsOf(user)
                        .thenApply(Set::copyOf)
                        .thenCompose(
                                own -> own.isEmpty()
                                        ? Futures.done()
                                        : Futures.inBatches(
                                                candidates,
                                                AT_ONCE,
                                                other -> fellows.contains(other)
                                                        ? Futures.done()
                                                        : threadsOf(other)
                                                                .thenCompose(
                                                                        theirs -> Futures.inBatches(
                                                                                theirs.stream()
                                                                                        .filter(own::contains)
                                                                                        .toList(),
                                                                                1,
                                                                                shared -> fellows.contains(other)
                                                                                        ? Futures.done()
                                                                                        : membersOf(shared)
                                                                                                .thenAccept(
                                                                                                        members ->
                                                                                                                candidates
                                                                                                                        .stream()
                                                                                                                        .filter(
                                                                                                                                each ->
                                                                                                                                        members
                                                                                                                                                        .contains(
                                                                                                                                                                user)
                                                                                                                                                && members
                                                                                                                                                        .contains(
                                                                                                                                                                each))
                                                                                                                        .forEach(
                                                                                                                                fellows
                                                                                                                                        ::add))))))
                        .thenApply(done -> fellows);
    }

    private CompletableFuture<List<ThreadId>> threadsOf(UserId user) {
        return repository.store().currentThreadsOf(user, ThreadStore.ALL);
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
