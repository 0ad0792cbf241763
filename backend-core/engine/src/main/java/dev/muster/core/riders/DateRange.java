package dev.muster.core.riders;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Refusal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some days of the calendar, both ends included. */
public record DateRange(LocalDate from, LocalDate to) {
    private static final int MOST = 366;

    public DateRange {
        if (to.isBefore(from)) {
            throw Refusal.badInput("from (" + from + ") must not be after to (" + to + ").");
        } else if (ChronoUnit.DAYS.between(from, to) >= MOST) {
            throw Refusal.badInput("from and to may span " + MOST + " days at most.");
        }
    }

    /** Without {@code to} it ends today, and without {@code from} it is one day. */
    public static DateRange of(@Nullable LocalDate from, @Nullable LocalDate to, LocalDate today) {
        LocalDate last = requireNonNullElse(to, today);
        return new DateRange(requireNonNullElse(from, last), last);
    }

    public List<LocalDate> all() {
        return from.datesUntil(to.plusDays(1)).toList();
    }
}
