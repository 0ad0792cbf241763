package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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

    /** How long a fault that goes on, such as a stall, does so. */
    static final Duration LASTS = ofSeconds(90);

    static final Duration STALL = ofMillis(2_500);
    static final Duration STALL_EVERY = ofSeconds(3);

    private final Set<String> goingOn = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("drills"));

    CompletableFuture<String> run(Supplier<String> drill) {
        return CompletableFuture.supplyAsync(drill, thread);
    }

    void undoLater(Runnable step) {
        after(DOWN_FOR, step);
    }

    /** Repeats a step for {@link #LASTS}. Returns the sentence, with that time added. */
    CompletableFuture<String> repeat(String sentence, Duration every, Runnable step) {
        if (!goingOn.add(sentence)) {
            return failedFuture(stillGoingOn());
        }
        Future<?> repeats = thread.scheduleAtFixedRate(() -> logged(step), 0, every.toMillis(), TimeUnit.MILLISECONDS);
        after(LASTS, () -> {
            repeats.cancel(false);
            goingOn.remove(sentence);
        });
        return completedFuture(lasting(sentence));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    void after(Duration time, Runnable step) {
        thread.schedule(() -> logged(step), time.toMillis(), TimeUnit.MILLISECONDS);
    }

    static String lasting(String sentence) {
        return sentence + " This ends by itself in " + Durations.words(LASTS) + ".";
    }

    static String stalling(String node) {
        return node + " stops for " + Durations.seconds(STALL) + " of every " + Durations.seconds(STALL_EVERY) + ".";
    }

    static Refusal stillGoingOn() {
        return new Refusal(Refusal.Code.CONFLICT, "This drill is still going on. It ends by itself.");
    }

    private static void logged(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            LOG.warn("A step of a drill failed, so what it stopped may stay down: {}", Futures.message(e));
        }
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
