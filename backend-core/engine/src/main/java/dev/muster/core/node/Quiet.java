package dev.muster.core.node;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.concurrent.CompletableFuture;

/** Waits until a node has answered every request that it took, and published everything that it changed. */
record Quiet(Loop loop, Telemetry telemetry) {
    private static final RetryPolicy LOOKS = RetryPolicy.every(ofMillis(20)).atMost(150);

    /** Fails after 3 s. */
    CompletableFuture<Void> reached() {
        return look(1);
    }

    private CompletableFuture<Void> look(int number) {
        if (telemetry.level(Level.REQUESTS_RUNNING) + telemetry.level(Level.UNANNOUNCED) == 0) {
            return Futures.done();
        }
        return LOOKS.allowsRetry(number - 1)
                ? loop.after(LOOKS.waitAfter(number)).thenCompose(waited -> look(number + 1))
                : failedFuture(new Unavailable("Some of its changes are still waiting to be published."));
    }
}
