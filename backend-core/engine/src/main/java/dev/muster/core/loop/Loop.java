package dev.muster.core.loop;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * One thread with timers. Nearly all of a node's state is confined to one loop or another, so it needs no locks. Stores answer on
 * threads of their own, and {@link #on} or {@link #when} brings each answer back. Tasks run in the order given.
 */
public interface Loop extends Executor {
    /** A task that has yet to run. */
    interface Timer {
        Timer NONE = () -> {};

        void cancel();
    }

    Clock clock();

    /** Whether the caller is running on this loop. It may say no when it cannot tell. */
    default boolean isCurrent() {
        return false;
    }

    Timer schedule(Duration delay, Runnable task);

    /** For jitter. It is passed in, as time is, so that a seed decides a simulated run. */
    default RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    /** For work that would hold up the loop or a store's thread, such as parsing every node's report. */
    default Executor background() {
        return DaemonThreads.BACKGROUND;
    }

    /** Runs a task after each period, the first time one period from now. */
    default Timer every(Duration period, Runnable task) {
        class Repeating implements Timer, Runnable {
            private volatile Timer next = Timer.NONE;

            @Override
            public void run() {
                next = schedule(period, this);
                task.run();
            }

            @Override
            public void cancel() {
                next.cancel();
            }
        }
        Repeating repeating = new Repeating();
        repeating.next = schedule(period, repeating);
        return repeating;
    }

    /** The same outcome, delivered on this loop. Call it only on the loop: from another thread the result may be complete before the next step is added, and that step would then run on the wrong thread. From there, use {@link #call}, {@link #when}, or an {@code Async} step with this loop as its executor. */
    default <T> CompletableFuture<T> on(CompletableFuture<T> future) {
        return future.whenCompleteAsync((value, failure) -> {}, this);
    }

    /** Hands the outcome to one of two callbacks, on this loop. */
    default <T> void when(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
        Futures.when(
                future, value -> execute(() -> done.accept(value)), failure -> execute(() -> failed.accept(failure)));
    }

    /** Starts some work on this loop from any thread. What the work throws fails the result. */
    default <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> work) {
        return Futures.done().thenComposeAsync(started -> work.get(), this);
    }

    /** Completes on this loop when the future has, or when the time is up. The caller looks at the future itself. */
    default CompletableFuture<Void> doneOrAfter(CompletableFuture<?> future, Duration patience) {
        CompletableFuture<Void> over = new CompletableFuture<>();
        Timer timer = schedule(patience, () -> over.complete(null));
        Runnable end = () -> {
            timer.cancel();
            over.complete(null);
        };
        when(future, value -> end.run(), failure -> end.run());
        return over;
    }

    default CompletableFuture<Void> after(Duration delay) {
        CompletableFuture<Void> passed = new CompletableFuture<>();
        schedule(delay, () -> passed.complete(null));
        return passed;
    }
}
