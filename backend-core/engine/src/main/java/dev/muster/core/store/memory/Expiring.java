package dev.muster.core.store.memory;

import java.time.Duration;
import java.time.Instant;

/** A value with a time to live. */
record Expiring<T>(T value, Instant until) {
    boolean isOverAt(Instant now) {
        return !now.isBefore(until);
    }

    Duration leftAt(Instant now) {
        return Duration.between(now, until);
    }
}
