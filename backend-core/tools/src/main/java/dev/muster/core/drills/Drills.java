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

    /** Stops a node for 2.5 s of every 3 s, as a throttled or swapping host would. This and the next three last for 90 s. */
    CompletableFuture<String> stallNode();

    /** Has a shard answer late. The demo has no Redis, and refuses. */
    CompletableFuture<String> slowShard();

    /** Has one user send frames far faster than the limit. */
    CompletableFuture<String> floodFromOneUser();

    /** Has one version of the app lose its connection every few seconds. */
    CompletableFuture<String> badRelease();

    /** Fills a stadium for a few minutes. */
    CompletableFuture<String> stadium();

    /** Returns two friends' phones, which connect to different nodes. */
    List<ManualPhone> phones();
}
