package dev.muster.core.text;

import java.math.BigDecimal;
import java.time.Duration;

/** Lengths of time for people to read. */
public final class Durations {
    private Durations() {}

    /** Rounded up, as {@code Retry-After} needs. */
    public static long wholeSeconds(Duration time) {
        return time.minusNanos(1).toSeconds() + 1;
    }

    /** In one whole unit, the largest that gives 2 or more: {@code 45 s}, {@code 4 min}, {@code 3 h}, {@code 12 d}. */
    public static String words(Duration time) {
        if (time.toDays() >= 2) {
            return time.toDays() + " d";
        } else if (time.toHours() >= 2) {
            return time.toHours() + " h";
        }
        return time.toMinutes() >= 2 ? time.toMinutes() + " min" : Math.max(0, time.toSeconds()) + " s";
    }

    /** Exactly, to the millisecond: {@code 60 s}, {@code 0.5 s}. */
    public static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }
}
