package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.Polling;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Starts work at a fixed rate, whether or not earlier work has ended, and times each piece from when it was due. */
public final class FixedRateLoad {
    private static final long TICK_NANOS = 1_000_000;
    private static final Duration TIMEOUT = ofSeconds(30);

    /** {@code failed} includes the work that never ended. */
    public record Score(long done, long failed, double p50Millis, double p99Millis, double maxMillis) {}

    private final Latencies latencies = new Latencies();
    private final AtomicLong ended = new AtomicLong();

    private FixedRateLoad() {}

    /** Blocks until the work has ended. Each piece is given its sequence number. */
    public static Score run(int perSecond, Duration time, IntFunction<CompletableFuture<?>> work) {
        long count = perSecond * time.toMillis() / 1000;
        return runWhile(perSecond, number -> number < count, work);
    }

    /** As {@link #run}, for as long as the next sequence number passes the test. */
    static Score runWhile(int perSecond, IntPredicate goesOn, IntFunction<CompletableFuture<?>> work) {
        FixedRateLoad load = new FixedRateLoad();
        long start = System.nanoTime();
        int number = 0;
        for (; goesOn.test(number); number++) {
            long due = start + number * 1_000_000_000L / perSecond;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(TICK_NANOS);
            }
            Futures.when(work.apply(number), done -> load.record(due), failure -> load.ended.incrementAndGet());
        }
        long count = number;
        Polling.until(TIMEOUT, () -> load.ended.get() == count);
        Latencies times = load.latencies;
        long done = times.count();
        return new Score(done, count - done, times.millis(50), times.millis(99), times.millis(100));
    }

    /**
     * Raises the rate in steps over {@code time}, then holds it for as long again, so that the JIT compilers finish.
     * Blocks.
     */
    public static void warmUp(int perSecond, Duration time, IntFunction<CompletableFuture<?>> work) {
        for (int share : List.of(8, 4, 2, 1)) {
            run(perSecond / share, time.dividedBy(4), work);
        }
        run(perSecond, time, work);
    }

    /** Runs a load on a thread of its own, so that the caller can run another beside it. */
    static CompletableFuture<Score> inBackground(Supplier<Score> load) {
        return CompletableFuture.supplyAsync(
                load, task -> DaemonThreads.named("load").newThread(task).start());
    }

    private void record(long dueNanos) {
        latencies.recordSince(dueNanos);
        ended.incrementAndGet();
    }
}
