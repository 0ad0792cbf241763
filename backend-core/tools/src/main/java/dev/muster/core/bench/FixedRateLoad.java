package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Starts work at a fixed rate, whether or not earlier work has ended, and times each piece from when it was due. */
public final class FixedRateLoad {
    private static final long TICK_NANOS = 1_000_000;
    private static final Duration TIMEOUT = ofSeconds(30);

    /** {@code failed} includes the work that never ended. */
    public record Score(long done, long failed, double p50Millis, double p99Millis, double maxMillis) {}

    private final Histogram micros = new ConcurrentHistogram(3);
    private final AtomicLong ended = new AtomicLong();

    private FixedRateLoad() {}

    /** Blocks until the work has ended. Each piece is given its sequence number. */
    public static Score run(int perSecond, Duration time, IntFunction<CompletableFuture<?>> work) {
        FixedRateLoad load = new FixedRateLoad();
        long count = perSecond * time.toMillis() / 1000;
        long start = System.nanoTime();
        for (int number = 0; number < count; number++) {
            long due = start + number * 1_000_000_000L / perSecond;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(TICK_NANOS);
            }
            Futures.when(work.apply(number), done -> load.record(due), failure -> load.ended.incrementAndGet());
        }
        Polling.until(TIMEOUT, () -> load.ended.get() == count);
        long done = load.micros.getTotalCount();
        return new Score(done, count - done, load.millis(50), load.millis(99), load.millis(100));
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

    private void record(long dueNanos) {
        micros.recordValue((System.nanoTime() - dueNanos) / 1000);
        ended.incrementAndGet();
    }

    private double millis(double percentile) {
        return Math.round(micros.getValueAtPercentile(percentile) / 100.0) / 10.0;
    }
}
