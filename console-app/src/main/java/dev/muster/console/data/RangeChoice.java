package dev.muster.console.data;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.text.Formats;
import dev.muster.console.text.Moments;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** A range of time as a user chose it: one that ends now and moves with the clock, or one that is fixed. */
public sealed interface RangeChoice {
    /** One step of the stored figures. A shorter range would hold no whole point. */
    Duration SHORTEST = ofSeconds(10);

    Duration LONGEST = ofDays(31);

    RangeChoice DEFAULT = new Last(ofMinutes(15));

    TimeRange resolve(Instant now);

    /** Returns it as it is typed, so that {@link #parse} reads it back. */
    String text(Instant now);

    record Last(Duration length) implements RangeChoice {
        public Last {
            check(length);
        }

        @Override
        public TimeRange resolve(Instant now) {
            return TimeRange.last(length, now);
        }

        @Override
        public String text(Instant now) {
            return text();
        }

        /** Returns the length in the largest unit that gives it exactly, such as {@code 90m}. */
        public String text() {
            long seconds = length.toSeconds();
            if (seconds % 86_400 == 0 && seconds > 86_400) {
                return length.toDays() + "d";
            } else if (seconds % 3_600 == 0) {
                return length.toHours() + "h";
            }
            return seconds % 60 == 0 ? length.toMinutes() + "m" : seconds + "s";
        }
    }

    record Between(Instant from, Instant to) implements RangeChoice {
        private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss");
        private static final DateTimeFormatter DATE_AND_TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

        public Between {
            from = from.truncatedTo(ChronoUnit.SECONDS);
            to = to.truncatedTo(ChronoUnit.SECONDS);
            check(Duration.between(from, to));
        }

        @Override
        public TimeRange resolve(Instant now) {
            return new TimeRange(from, to);
        }

        @Override
        public String text(Instant now) {
            ZonedDateTime start = from.atZone(Formats.zone());
            ZonedDateTime end = to.atZone(Formats.zone());
            boolean earlierToday = !from.isAfter(now)
                    && start.toLocalDate().equals(now.atZone(Formats.zone()).toLocalDate());
            return (earlierToday ? TIME : DATE_AND_TIME).format(start) + " to "
                    + (end.toLocalDate().equals(start.toLocalDate()) ? TIME : DATE_AND_TIME).format(end);
        }
    }

    /** Reads a length such as {@code 15m}, or two of {@link Moments#parse}'s times with {@code to} between them. */
    static RangeChoice parse(String typed, Instant now) {
        String[] ends = typed.strip().split("(?i)\\s+(?:to|[-–])\\s+", -1);
        if (ends.length == 2) {
            Instant from = Moments.parse(ends[0], now);
            return new Between(from, Moments.parseEnd(ends[1], from, now));
        }
        return new Last(Moments.length(typed.replaceFirst("(?i)^\\s*last\\s", ""))
                .orElseThrow(() -> Refusal.badInput("Write a range as 15m, 2h, 7d, or 03:00 to 03:20.")));
    }

    private static void check(Duration length) {
        if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
            throw Refusal.badInput("A range must end from " + Formats.duration(SHORTEST) + " to " + LONGEST.toDays()
                    + " days after it starts.");
        }
    }
}
