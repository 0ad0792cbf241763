package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.sim.Faults.Fault;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Causes faults, and the restarts that undo them, on one thread of its own because both block. Closing it drops whatever
 * has not run yet.
 */
final class FaultRunner implements AutoCloseable {
    /** Long enough for the fleet to count a node as dead, or for a replica to take over. */
    static final Duration DOWN_FOR = ofSeconds(20);

    /** How long a fault that goes on, such as a stall, does so. */
    static final Duration LASTS = ofSeconds(90);

    static final Duration STALL = ofMillis(2_500);
    private static final Duration STALL_EVERY = ofSeconds(3);

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("drills"));

    CompletableFuture<Fault> run(Supplier<Fault> cause) {
        return CompletableFuture.supplyAsync(cause, thread);
    }

    /** Returns the fault of a node that has just been killed, and has it started again later. */
    Fault killed(String node, Runnable restart) {
        return new Fault(
                node + " was killed, and starts again in " + Durations.words(DOWN_FOR) + ".",
                node + " is down",
                after(DOWN_FOR, restart));
    }

    /** Returns the fault of a loss of data. It lasts until the nodes trust the store again, and may declare users offline. */
    Fault lostData(String sentence) {
        return new Fault(sentence, "The nodes are restoring it", after(DOWN_FOR, () -> {}));
    }

    Fault stalling(String node, Runnable stall) {
        return repeat(
                node + " stops for " + Durations.seconds(STALL) + " of every " + Durations.seconds(STALL_EVERY) + ".",
                node + " is stalling",
                STALL_EVERY,
                stall);
    }

    /** Repeats a step for {@link #LASTS}. A step that fails is not repeated, and fails the drill. */
    Fault repeat(String sentence, String stage, Duration every, Runnable step) {
        CompletableFuture<Void> over = after(LASTS, () -> {});
        Future<?> repeats = thread.scheduleAtFixedRate(
                () -> Futures.when(Futures.done().thenRun(step), done -> {}, over::completeExceptionally),
                0,
                every.toMillis(),
                TimeUnit.MILLISECONDS);
        return new Fault(lasting(sentence), stage, over.whenComplete((done, failure) -> repeats.cancel(false)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The result has the step's failure.
    CompletableFuture<Void> after(Duration time, Runnable step) {
        return CompletableFuture.runAsync(step, task -> thread.schedule(task, time.toMillis(), TimeUnit.MILLISECONDS));
    }

    static String lasting(String sentence) {
        return sentence + " This ends by itself in " + Durations.words(LASTS) + ".";
    }

    @Override
    public void close() {
        thread.shutdownNow();
        DaemonThreads.awaitEnd(thread);
    }
}
