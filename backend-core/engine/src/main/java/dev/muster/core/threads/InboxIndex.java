package dev.muster.core.threads;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Finds a user's latest threads without reading the head of every one, and without a write for each member of each
 * message.
 *
 * <p>For one user, a thread is <em>active</em> or <em>parked</em>. The few active ones are only listed, and a reader
 * looks at their heads. A parked one is stored in order, under the time of its last message. The next message makes it
 * active again, so one parking pays for at most one such write. A thread can be both for a while, and is never neither.
 *
 * <p>Each write carries the thread's {@link ThreadHead#revision}, so that a late removal cannot undo a newer write. A
 * late write may bring back what was removed, which costs a read and misleads nobody.
 */
public interface InboxIndex {
    String PLACE = "Inbox index";

    /** A thread that is parked for a user, as it stood then. */
    record Parked(UserId user, ThreadId thread, Instant at, long revision) {
        public InboxKey key() {
            return new InboxKey(at, thread.value());
        }
    }

    CompletableFuture<List<ThreadId>> active(UserId user);

    CompletableFuture<Void> activate(UserId user, ThreadId thread, long revision);

    /** Does nothing to a thread that was activated at a higher revision. */
    CompletableFuture<Void> deactivate(UserId user, ThreadId thread, long revision);

    /** Replaces the user's entry for the thread, if that has a lower revision. */
    CompletableFuture<Void> park(Parked entry);

    /** Does nothing to an entry of a higher revision. */
    CompletableFuture<Void> unpark(Parked entry);

    /**
     * Up to {@code most} parked threads in the inbox's order, starting after a key, and none older than {@code since}.
     */
    CompletableFuture<List<Parked>> parked(UserId user, InboxKey after, Instant since, int most);

    /** The entries of every user for whom this thread is parked. */
    CompletableFuture<List<Parked>> parkedIn(ThreadId thread);

    CompletableFuture<Optional<Parked>> parkedFor(UserId user, ThreadId thread);

    /**
     * Whether the user's index has been built, and no older node (which does not maintain the index) has been seen
     * since the build began.
     */
    CompletableFuture<Boolean> isBuilt(UserId user);

    CompletableFuture<Void> markBuilt(UserId user, Instant begunAt);

    /**
     * Records that an older node was running at this time. Every index whose build began by then counts as not built.
     */
    CompletableFuture<Void> markOlderNodeSeen(Instant at);

    UserDataSite userData();
}
