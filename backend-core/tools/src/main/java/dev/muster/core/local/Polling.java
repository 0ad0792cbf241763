package dev.muster.core.local;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Polls for what gives no signal, such as another process getting ready. */
public final class Polling {
    private static final long POLL_NANOS = ofMillis(25).toNanos();

    private Polling() {}

    /** False if the time ran out first. */
    public static boolean until(Duration timeout, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }
}
