package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A lock that whoever reaps a node, or sweeps its traces away, takes first and leaves behind. A node that has been silent
 * looks for it. If it is not there, nothing of the node's was removed, and there is nothing to restore.
 */
public final class ReaperTrace {
    /** A node that is silent for longer has been forgotten, and learns of it that way. */
    private static final Duration KEPT = Duration.ofHours(1);

    /** It need only differ from every node. */
    private static final NodeId ANY_REAPER = new NodeId("reaper", 0);

    private ReaperTrace() {}

    public static CompletableFuture<Void> leave(Registry registry, NodeId silent) {
        return registry.claim(lock(silent), ANY_REAPER, KEPT).thenAccept(taken -> {
            if (!taken) {
                throw new Unavailable(silent.name() + " is looking for a reaper's trace at this moment.");
            }
        });
    }

    /** For the node itself, once it has begun to restore. */
    static CompletableFuture<Void> remove(Registry registry, NodeId self) {
        return registry.claim(lock(self), ANY_REAPER, Duration.ZERO).thenRun(() -> {});
    }

    /** A claim of no length only tests the lock. */
    static CompletableFuture<Boolean> exists(Registry registry, NodeId self) {
        return registry.claim(lock(self), self, Duration.ZERO).thenApply(free -> !free);
    }

    private static String lock(NodeId node) {
        return "reaped:" + node;
    }
}
