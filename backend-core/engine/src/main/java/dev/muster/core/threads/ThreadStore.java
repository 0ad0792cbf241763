package dev.muster.core.threads;

import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The durable store's threads. A read sees every write that has completed, from any node. */
public interface ThreadStore {
    /** In place of a read position: the user has left. The row stays, so that erasure finds what they wrote. */
    long LEFT = -1;

    /** For a read with no limit. */
    int ALL = Integer.MAX_VALUE;

    CompletableFuture<Optional<ThreadHead>> head(ThreadId thread);

    CompletableFuture<Optional<ThreadInfo>> info(ThreadId thread);

    /** Stores a charter if the thread has the version before it, or for version 1 does not exist. False if not. */
    CompletableFuture<Boolean> replace(ThreadInfo info);

    /**
     * Commits the head, the messages and their keys together, as {@link AppendResult#plan} has it. Nothing, and no change,
     * if the charter is no longer at this version: so nobody sends after they have been removed.
     */
    CompletableFuture<Optional<AppendResult>> append(ThreadId thread, long version, List<Draft> drafts, Instant now);

    /** Ascending, both ends included. */
    CompletableFuture<List<Message>> messages(ThreadId thread, long first, long last);

    /** Takes the sender and the text out of each of a user's messages. */
    CompletableFuture<Void> blank(ThreadId thread, UserId sender);

    /** Takes the sender and the text out of one message, if there is such a one. */
    CompletableFuture<Void> blank(ThreadId thread, long seq);

    /** Lists a thread under a user, and moves their read position forward, never back. */
    CompletableFuture<Void> markRead(UserId user, ThreadId thread, ThreadInfo.ThreadMember member, long seq);

    /**
     * Sets a listed thread's read position to {@link #LEFT}, for a seat that was taken no later than {@code joinedBy} and
     * given up when the thread had so many messages. A user who joins again, even at this moment, does not stay marked.
     */
    CompletableFuture<Void> markLeft(UserId user, ThreadId thread, Instant joinedBy, long messages);

    /** So many of the threads that the user is in, has been in, or was about to join, with their read position. */
    CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user, int most);

    /** So many of those that are not marked as left. The user may still have no seat in one. */
    CompletableFuture<List<ThreadId>> currentThreadsOf(UserId user, int most);

    /** The read positions in those of a few threads that are listed under the user. */
    CompletableFuture<Map<ThreadId, Long>> readPositions(UserId user, List<ThreadId> threads);

    CompletableFuture<Void> forgetThreadsOf(UserId user);
}
