package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs drills, and the restarts that undo them, on one thread of its own because both block. Closing it drops whatever
 * has not run yet.
 */
final class DrillRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DrillRunner.class);

    /** Long enough for the fleet to count a node as dead, or for a replica to take over. */
    static final Duration DOWN_FOR = ofSeconds(20);

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("drills"));

    CompletableFuture<String> run(Supplier<String> drill) {
        return CompletableFuture.supplyAsync(drill, thread);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    void undoLater(Runnable step) {
        thread.schedule(
                () -> {
                    try {
                        step.run();
                    } catch (RuntimeException e) {
                        LOG.warn("What a drill stopped could not be restarted, and stays down: {}", Futures.message(e));
                    }
                },
                DOWN_FOR.toSeconds(),
                TimeUnit.SECONDS);
    }

    static Refusal stillDown(String what) {
        return new Refusal(
                Refusal.Code.CONFLICT, what + " is still down from the last drill. It starts again by itself.");
    }

    @Override
    public void close() {
        thread.shutdownNow();
        DaemonThreads.awaitEnd(thread);
    }
}
