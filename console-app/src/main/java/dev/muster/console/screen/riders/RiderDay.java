package dev.muster.console.screen.riders;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.riders.Shifts;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One day of a rider's active time, as shifts and the gaps between them.
 *
 * @param zone the deployment's, whose midnights bound the day
 * @param total the day's seconds in the timesheet, which is read apart from the shifts
 */
record RiderDay(UserId rider, LocalDate date, ZoneId zone, List<Shifts.Shift> shifts, long total) {
    enum Kind {
        SHIFT,
        GAP,

        /** Time whose pings are no longer kept. It has a length, but no times of its own. */
        FOLDED
    }

    /** {@code number} counts the shifts from 1. A gap has the number of the shift before it. */
    record Period(Kind kind, int number, Instant from, Instant to, long seconds, Status why) {
        String name() {
            return switch (kind) {
                case SHIFT -> "Shift " + number;
                case GAP -> "Gap";
                case FOLDED -> "Total only";
            };
        }

        /** Returns one of its two times in a format, or a dash if it has none. */
        String time(Instant time, Function<Instant, String> format) {
            return kind == Kind.FOLDED ? Formats.UNKNOWN : format.apply(time);
        }

        List<Object> key() {
            return List.of(kind, from);
        }
    }

    TimeRange range() {
        return new TimeRange(
                date.atStartOfDay(zone).toInstant(),
                date.plusDays(1).atStartOfDay(zone).toInstant());
    }

    List<Period> periods() {
        List<Period> periods = new ArrayList<>();
        Shifts.Shift before = null;
        int number = 0;
        for (Shifts.Shift shift : shifts) {
            if (shift.endedBy() == Shifts.End.FOLDED) {
                periods.add(
                        new Period(Kind.FOLDED, 0, shift.from(), shift.to(), shift.seconds(), ending(shift.endedBy())));
                continue;
            }
            if (before != null && before.to().isBefore(shift.from())) {
                periods.add(new Period(
                        Kind.GAP,
                        number,
                        before.to(),
                        shift.from(),
                        Duration.between(before.to(), shift.from()).toSeconds(),
                        new Status(Tone.IDLE, "Offline, so not counted")));
            }
            periods.add(new Period(
                    Kind.SHIFT, ++number, shift.from(), shift.to(), shift.seconds(), ending(shift.endedBy())));
            before = shift;
        }
        return periods;
    }

    boolean addsUp() {
        return sum() == total;
    }

    /** Compares the shifts with the timesheet. */
    Status verdict() {
        if (!addsUp()) {
            return new Status(
                    Tone.WARNING,
                    "The shifts add up to " + RiderText.activeTime(sum()) + ", but the day's total is "
                            + RiderText.activeTime(total) + ".");
        } else if (shifts.isEmpty()) {
            return new Status(Tone.NEUTRAL, "No active time on this day.");
        } else if (shifts.stream().anyMatch(shift -> shift.endedBy() == Shifts.End.FOLDED)) {
            return new Status(
                    Tone.NEUTRAL,
                    "The day's total is " + RiderText.activeTime(total) + ". Not all of its shifts are still known.");
        }
        return new Status(
                Tone.GOOD,
                Formats.count(shifts.size(), "shift") + (shifts.size() == 1 ? " adds" : " add") + " up to "
                        + RiderText.activeTime(total) + ", the day's total.");
    }

    /** Returns the day as plain text, for a ticket. */
    String ticket() {
        Stream<String> lines = periods().stream()
                .map(period -> period.name() + ": "
                        + (period.kind() == Kind.FOLDED
                                ? ""
                                : Formats.dateAndTime(period.from()) + " to " + Formats.dateAndTime(period.to()) + ", ")
                        + RiderText.activeTime(period.seconds()) + ". "
                        + period.why().text() + ".");
        return Stream.of(
                        Stream.of("Active time of " + rider + " on " + date + ", from midnight to midnight in " + zone),
                        lines,
                        Stream.of(verdict().text()))
                .flatMap(Function.identity())
                .collect(Collectors.joining("\n"));
    }

    private long sum() {
        return shifts.stream().mapToLong(Shifts.Shift::seconds).sum();
    }

    private static Status ending(Shifts.End end) {
        return switch (end) {
            case OFFLINE -> new Status(Tone.NEUTRAL, "Ended when set offline");
            case LAPSED -> new Status(Tone.WARNING, "Ended as no ping came in time");
            case OPEN -> new Status(Tone.BUSY, "Counted up to the latest ping");
            case MIDNIGHT -> new Status(Tone.NEUTRAL, "Goes on into the next day");
            case FOLDED -> new Status(Tone.NEUTRAL, "Its pings are no longer kept");
        };
    }
}
