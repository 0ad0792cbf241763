package dev.muster.core.ops;

import static java.time.Duration.ofDays;

import dev.muster.core.model.Refusal;
import java.time.Duration;
import java.time.Instant;

/** A range of time to query. */
public record TimeRange(Instant from, Instant to) {
    private static final Duration LONGEST = ofDays(31);

    public TimeRange {
        if (to.isBefore(from) || Duration.between(from, to).compareTo(LONGEST) > 0) {
            throw Refusal.badInput("from must be before to, by " + LONGEST.toDays() + " days at most.");
        }
    }

    public static TimeRange last(Duration time, Instant now) {
        return new TimeRange(now.minus(time), now);
    }

    public Duration length() {
        return Duration.between(from, to);
    }
}
