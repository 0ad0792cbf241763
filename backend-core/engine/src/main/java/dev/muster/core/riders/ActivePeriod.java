package dev.muster.core.riders;

import java.time.Instant;

/** The part of a {@link Ping} that active time is derived from. */
public record ActivePeriod(Instant at, Instant earnsUntil) {
    boolean isOffline() {
        return earnsUntil.equals(at);
    }
}
