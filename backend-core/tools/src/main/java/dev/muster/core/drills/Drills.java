package dev.muster.core.drills;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Faults to cause on purpose, in a deployment that this process started. Each answers with what it did, and mends itself. */
public interface Drills {
    CompletableFuture<String> killNode();

    CompletableFuture<String> failShard();

    CompletableFuture<String> loseLiveStore();

    CompletableFuture<String> reconnectStorm();

    /** Fills a stadium for a few minutes. */
    CompletableFuture<String> stadium();

    /** Two friends' phones, on different nodes. */
    List<ManualPhone> phones();
}
