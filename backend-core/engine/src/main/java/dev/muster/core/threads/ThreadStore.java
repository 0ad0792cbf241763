package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The durable store's threads. A read sees every write that has completed, from any node. */
public interface ThreadStore {
    /** In place of a read position: the user has left. The row stays, so that erasure finds what they wrote. */
    long LEFT = -1;

    /** For a read with no limit. */
    int ALL = Integer.MAX_VALUE;

    CompletableFuture<Optional<ThreadHead>> head(ThreadId thread);

    CompletableFuture<Optional<ThreadInfo>> info(ThreadId thread);

    /**
     * Stores the info if the thread is at the version before it. Version 1 is stored only if the thread does not exist.
     * False if not stored.
     */
    CompletableFuture<Boolean> replace(ThreadInfo info);

    /**
     * As {@link #replace} for a thread that exists, with the newcomers {@link ThreadInfo#joinedAfter joining after} whichever
     * message is the last when the write lands. Returns what it stored.
     */
    CompletableFuture<Optional<ThreadInfo>> admit(ThreadInfo info, Set<UserId> newcomers);

    /**
     * Commits the head, the messages and their keys together, as {@link AppendResult#plan} works them out. If the
     * thread's info is no longer at this version, it changes nothing and returns empty, so that nobody sends after they
     * have been removed.
     */
    CompletableFuture<Optional<AppendResult>> append(ThreadId thread, long version, List<Draft> drafts, Instant now);

    /**
     * Reads whatever an append must read first, so that the caller can do other reads meanwhile. Empty if the store needs
     * nothing. A head that is out of date by the time of the append costs it one more try.
     */
    default CompletableFuture<Optional<ThreadHead>> prepareAppend(ThreadId thread) {
        return completedFuture(Optional.empty());
    }

    /** As {@link #append}, given what {@link #prepareAppend} read. */
    default CompletableFuture<Optional<AppendResult>> appendAfter(
            ThreadHead prepared, ThreadId thread, long version, List<Draft> drafts, Instant now) {
        return append(thread, version, drafts, now);
    }

    /** Ascending, both ends included. */
    CompletableFuture<List<Message>> messages(ThreadId thread, long first, long last);

    /** Takes the sender and the text out of each of a user's messages. */
    CompletableFuture<Void> blank(ThreadId thread, UserId sender);

    /** Takes the sender and the text out of one message, if there is such a one. */
    CompletableFuture<Void> blank(ThreadId thread, long seq);

    /** Lists a thread under a user, and moves their read position forward, never back. */
    CompletableFuture<Void> markRead(UserId user, ThreadId thread, ThreadInfo.ThreadMember member, long seq);

    /**
     * Sets a listed thread's read position to {@link #LEFT}. It applies to a membership that began no later than
     * {@code joinedBy}, and ended when the thread had this many {@code messages}. A user who joins again, even at this
     * moment, does not stay marked.
     */
    CompletableFuture<Void> markLeft(UserId user, ThreadId thread, Instant joinedBy, long messages);

    /**
     * Up to {@code most} of the threads that the user is in, has been in, or was about to join, with their read
     * position.
     */
    CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user, int most);

    /**
     * Up to {@code most} of the user's threads that are not marked as left. The user may still not be a member of one.
     */
    CompletableFuture<List<ThreadId>> currentThreadsOf(UserId user, int most);

    /** The read positions in those of a few threads that are listed under the user. */
    CompletableFuture<Map<ThreadId, Long>> readPositions(UserId user, List<ThreadId> threads);

    CompletableFuture<Void> forgetThreadsOf(UserId user);
}
