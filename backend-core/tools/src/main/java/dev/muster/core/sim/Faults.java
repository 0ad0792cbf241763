package dev.muster.core.sim;

import java.util.concurrent.CompletableFuture;

/** The faults that depend on how a deployment runs: in this process, or as processes of its own. */
interface Faults {
    /**
     * A fault that has begun.
     *
     * @param sentence says what was done
     * @param stage says in a few words what holds until it is over
     * @param over completes when it has been undone, on any thread
     */
    record Fault(String sentence, String stage, CompletableFuture<Void> over) {}

    CompletableFuture<Fault> killNode();

    CompletableFuture<Fault> failShard();

    CompletableFuture<Fault> loseLiveStore();

    CompletableFuture<Fault> stallNode();

    CompletableFuture<Fault> slowShard();
}
