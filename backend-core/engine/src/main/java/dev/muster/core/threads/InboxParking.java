package dev.muster.core.threads;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Builds one user's {@link InboxIndex}, and parks their threads when too many are active. Each step is safe to repeat.
 */
record InboxParking(ThreadLists lists, ThreadRepository repository, Clock clock, int channelAbove) {
    static final int MAX_ACTIVE = 80;

    /**
     * The latest large groups stay active. A connection follows them, and a message there must not cause a write for
     * each member.
     */
    private static final int LARGE_KEPT = 2 * Mailbox.MAX_RECENT;

    private static final int AT_ONCE = 32;

    CompletableFuture<Void> tidy(UserId user) {
        return index().isBuilt(user)
                .thenCompose(built -> built
                        ? index().active(user)
                                .thenCompose(active -> active.size() > MAX_ACTIVE ? park(user, active) : Futures.done())
                        : lists.store()
                                .threadsOf(user, ThreadLists.FEW + 1)
                                .thenCompose(some -> some.size() > ThreadLists.FEW ? build(user) : Futures.done()));
    }

    /** Removes a thread from the index of a user who is not a member at this revision. */
    CompletableFuture<Void> drop(UserId user, ThreadId thread, long revision) {
        return index().deactivate(user, thread, revision)
                .thenCompose(inactive -> index().parkedFor(user, thread))
                .thenCompose(entry -> entry.filter(parked -> parked.revision() <= revision)
                        .map(index()::unpark)
                        .orElseGet(Futures::done));
    }

    private CompletableFuture<Void> build(UserId user) {
        Instant begunAt = clock.now();
        return lists.store()
                .currentThreadsOf(user, ThreadStore.ALL)
                .thenCompose(all -> park(user, all))
                .thenCompose(parked -> index().markBuilt(user, begunAt));
    }

    private CompletableFuture<Void> park(UserId user, List<ThreadId> threads) {
        return lists.heads(threads).thenCompose(latestFirst -> {
            Set<ThreadId> kept = latestFirst.stream()
                    .filter(listed -> listed.head().members() > channelAbove)
                    .limit(LARGE_KEPT)
                    .map(ThreadLists.ListedThread::thread)
                    .collect(Collectors.toSet());
            return Futures.inBatches(
                    latestFirst,
                    AT_ONCE,
                    listed -> repository
                            .isMember(user, listed.thread(), listed.head(), clock.now())
                            .thenCompose(isMember -> {
                                long revision = listed.head().revision();
                                if (!isMember) {
                                    return drop(user, listed.thread(), revision);
                                }
                                return kept.contains(listed.thread())
                                        ? index().activate(user, listed.thread(), revision)
                                        : park(new InboxIndex.Parked(user, listed.thread(), listed.at(), revision));
                            }));
        });
    }

    /**
     * This writes the entry and then reads the head. A sender commits and then reads the entries. So if the two race,
     * at least one sees the other's write.
     */
    private CompletableFuture<Void> park(InboxIndex.Parked entry) {
        return index().park(entry)
                .thenCompose(parked -> lists.store().head(entry.thread()))
                .thenCompose(head -> head.orElseThrow().revision() == entry.revision()
                        ? index().deactivate(entry.user(), entry.thread(), entry.revision())
                        : index().activate(entry.user(), entry.thread(), entry.revision() + 1));
    }

    private InboxIndex index() {
        return lists.index();
    }
}
