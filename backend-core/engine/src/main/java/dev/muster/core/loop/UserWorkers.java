package dev.muster.core.loop;

import dev.muster.core.model.UserId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which of a node's workers hold each user, so that a message for a user wakes only those. Each worker has its own view, and
 * every method may be called from any thread. With one worker it keeps nothing.
 */
public final class UserWorkers {
    /** Each worker is one bit of a long, and so is the node's main loop. */
    public static final int MAX_WORKERS = Long.SIZE - 1;

    private final @Nullable Map<UserId, Long> workersByUser;
    private final long bit;

    private UserWorkers(@Nullable Map<UserId, Long> workersByUser, int worker) {
        this.workersByUser = workersByUser;
        bit = 1L << worker;
    }

    /** The first worker's view of a new index. */
    public static UserWorkers of(int workers) {
        return new UserWorkers(workers == 1 ? null : new ConcurrentHashMap<>(), 0);
    }

    public UserWorkers forWorker(int worker) {
        return new UserWorkers(workersByUser, worker);
    }

    public void add(UserId user) {
        if (workersByUser != null) {
            workersByUser.merge(user, bit, (others, own) -> others | own);
        }
    }

    public void remove(UserId user) {
        if (workersByUser != null) {
            workersByUser.computeIfPresent(user, (same, workers) -> workers == bit ? null : workers & ~bit);
        }
    }

    /** False only if this worker does not hold the user. */
    public boolean mayHold(UserId user) {
        return workersByUser == null || (workersByUser.getOrDefault(user, 0L) & bit) != 0;
    }

    /** True on just one of the workers that hold the user, so that a node counts each user once. */
    public boolean isFirstToHold(UserId user) {
        return workersByUser == null || Long.lowestOneBit(workersByUser.getOrDefault(user, bit)) == bit;
    }
}
