package dev.muster.core.local;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition that sends no notification, such as another process getting ready. */
public final class Polling {
    private static final long POLL_NANOS = ofMillis(25).toNanos();

    private Polling() {}

    /** Returns false if the time ran out, or the thread was interrupted, before the condition held. */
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
