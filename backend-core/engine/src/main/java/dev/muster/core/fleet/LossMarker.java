package dev.muster.core.fleet;

import java.util.concurrent.CompletableFuture;

/** Lets one node notice that the live store may have lost writes. */
public interface LossMarker {
    /**
     * Checks this node's marker on every shard, and which server is each shard's primary. False if a marker was missing
     * or a primary has changed since the last check that succeeded; the markers are then written again. The first check
     * writes them and is true. Fails with {@link Unavailable} if any shard does not answer. Markers of a node that has
     * stopped checking run out by themselves.
     */
    CompletableFuture<Boolean> intact();
}
