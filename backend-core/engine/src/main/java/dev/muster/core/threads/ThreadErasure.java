package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Takes a user out of every thread that they have been in, and blanks what they wrote there. */
public record ThreadErasure(ThreadStore store) {
    private static final int AT_ONCE = 16;

    /** The user's list of threads is deleted last, so it is empty only when all the rest is done. */
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Threads, and messages in them",
                user -> store.threadsOf(user, ThreadStore.ALL).thenApply(threads -> (long) threads.size()),
                user -> store.threadsOf(user, ThreadStore.ALL)
                        .thenCompose(threads -> Futures.inBatches(
                                List.copyOf(threads.keySet()), AT_ONCE, thread -> erase(user, thread)))
                        .thenCompose(erased -> store.forgetThreadsOf(user)));
    }

    /** The user is removed first, so that no new message of theirs can land after the blanking. */
    private CompletableFuture<Void> erase(UserId user, ThreadId thread) {
        return store.head(thread)
                .thenCompose(head -> head.isEmpty()
                        ? Futures.done()
                        : new ThreadRepository(store)
                                .change(
                                        thread,
                                        now -> completedFuture(now.info().withoutTraceOf(user)))
                                .thenCompose(unseated -> store.blank(thread, user)));
    }
}
