package dev.muster.console.screen.riders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.data.Status;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.riders.Shifts;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class RiderDayTest {
    private static final LocalDate DATE = LocalDate.of(2026, 3, 29);
    private static final List<Shifts.Shift> SHIFTS =
            List.of(shift("08:00", "09:00", Shifts.End.LAPSED), shift("09:30", "22:00", Shifts.End.MIDNIGHT));

    @Test
    void ticketGivesEachShiftAndGapWithItsReasonAndTheTotal() {
        assertThat(day(SHIFTS, 48_600).ticket()).isEqualTo("""
                Active time of ada on 2026-03-29, from midnight to midnight in Europe/Paris
                Shift 1: 2026-03-29 08:00:00 UTC to 2026-03-29 09:00:00 UTC, 1 h 00 min 00 s. Ended as no ping came in time.
                Gap: 2026-03-29 09:00:00 UTC to 2026-03-29 09:30:00 UTC, 0 h 30 min 00 s. Offline, so not counted.
                Shift 2: 2026-03-29 09:30:00 UTC to 2026-03-29 22:00:00 UTC, 12 h 30 min 00 s. Goes on into the next day.
                2 shifts add up to 13 h 30 min 00 s, the day's total.""");
    }

    @Test
    void dayOnWhichTheClocksGoForwardIsShorter() {
        assertThat(day(SHIFTS, 48_600).range().length()).hasHours(23);
    }

    @Test
    void shiftsThatDoNotAddUpAreAWarning() {
        assertThat(day(SHIFTS, 60).verdict())
                .isEqualTo(new Status(
                        Tone.WARNING,
                        "The shifts add up to 13 h 30 min 00 s, but the day's total is 0 h 01 min 00 s."));
    }

    @Test
    void foldedTimeClaimsNoTimesAndNoGap() {
        TimeRange whole = day(List.of(), 0).range();
        RiderDay folded =
                day(List.of(new Shifts.Shift(whole.from(), whole.to(), 600, Shifts.End.FOLDED), SHIFTS.get(0)), 4_200);

        assertThat(folded.periods()).map(RiderDay.Period::name).containsExactly("Total only", "Shift 1");
        assertThat(folded.ticket()).contains("Total only: 0 h 10 min 00 s.", "The day's total is 1 h 10 min 00 s.");
    }

    private static RiderDay day(List<Shifts.Shift> shifts, long total) {
        return new RiderDay(new UserId("ada"), DATE, ZoneId.of("Europe/Paris"), shifts, total);
    }

    private static Shifts.Shift shift(String from, String to, Shifts.End end) {
        Instant start = Instant.parse(DATE + "T" + from + ":00Z");
        Instant stop = Instant.parse(DATE + "T" + to + ":00Z");
        return new Shifts.Shift(start, stop, Duration.between(start, stop).toSeconds(), end);
    }
}
