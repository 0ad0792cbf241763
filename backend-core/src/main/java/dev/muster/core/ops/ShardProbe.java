package dev.muster.core.ops;

import java.util.concurrent.CompletableFuture;

/** Asks the live store's servers about themselves. It writes nothing, and its cost does not grow with their keys. */
public interface ShardProbe {
    /** A server that does not answer is listed without figures. Fails only if none answers. */
    CompletableFuture<ShardsView> probe();
}
