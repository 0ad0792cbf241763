package dev.muster.core.bench;

import java.time.Duration;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** A histogram of waits. Any thread may add to it. */
final class Latencies {
    private final Histogram micros = new ConcurrentHistogram(3);

    /** Adds the time since a reading of {@link System#nanoTime}. */
    void recordSince(long nanos) {
        micros.recordValue((System.nanoTime() - nanos) / 1000);
    }

    void record(Duration wait) {
        micros.recordValue(Math.max(0, wait.toNanos() / 1000));
    }

    long count() {
        return micros.getTotalCount();
    }

    /** Rounds to a tenth of a millisecond. Zero if nothing was recorded. */
    double millis(double percentile) {
        return Math.round(micros.getValueAtPercentile(percentile) / 100.0) / 10.0;
    }
}
