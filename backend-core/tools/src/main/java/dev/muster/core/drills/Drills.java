package dev.muster.core.drills;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Faults to cause on purpose, in a deployment that this process started. Each returns a sentence that says what it did,
 * and the deployment recovers by itself.
 */
public interface Drills {
    CompletableFuture<String> killNode();

    CompletableFuture<String> failShard();

    CompletableFuture<String> loseLiveStore();

    CompletableFuture<String> reconnectStorm();

    /** Fills a stadium for a few minutes. */
    CompletableFuture<String> stadium();

    /** Returns two friends' phones, which connect to different nodes. */
    List<ManualPhone> phones();
}
