package dev.muster.core.telemetry;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The share of the machine that this process has used in about the last second. Thread-safe. */
public final class CpuShare {
    /** Asking the system is slow, so the nodes of one process share the answer. */
    public static final CpuShare OF_THIS_PROCESS = new CpuShare();

    private static final long AT_MOST_EVERY_NANOS = ofMillis(900).toNanos();

    private long readNanos = System.nanoTime();
    private Optional<Duration> used = used();
    private @Nullable Double share;

    private CpuShare() {}

    /** From 0 to 1; null at first, and where the system does not say. */
    public synchronized @Nullable Double read() {
        long elapsed = System.nanoTime() - readNanos;
        if (elapsed >= AT_MOST_EVERY_NANOS) {
            Optional<Duration> before = used;
            used = used();
            readNanos += elapsed;
            double capacity = (double) elapsed * Runtime.getRuntime().availableProcessors();
            share = before.flatMap(then ->
                            used.map(now -> Math.min(1, now.minus(then).toNanos() / capacity)))
                    .orElse(null);
        }
        return share;
    }

    private static Optional<Duration> used() {
        return ProcessHandle.current().info().totalCpuDuration();
    }
}
