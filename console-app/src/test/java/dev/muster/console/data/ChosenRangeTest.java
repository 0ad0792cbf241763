package dev.muster.console.data;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Refusal;
import dev.muster.core.ops.TimeRange;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChosenRangeTest {
    private static final Instant NOW = Instant.parse("2026-03-02T03:10:00Z");

    private final ChosenRange range = new ChosenRange(() -> NOW);

    @ParameterizedTest
    @CsvSource({
        "15m, 2026-03-02T02:55:00Z, 2026-03-02T03:10:00Z",
        "Last 2 hours, 2026-03-02T01:10:00Z, 2026-03-02T03:10:00Z",
        "03:00 to 03:20, 2026-03-02T03:00:00Z, 2026-03-02T03:20:00Z",
        "23:50 to 0:10, 2026-03-01T23:50:00Z, 2026-03-02T00:10:00Z",
        "2026-02-20 09:00 - 10:00, 2026-02-20T09:00:00Z, 2026-02-20T10:00:00Z",
        "yesterday to now, 2026-03-01T00:00:00Z, 2026-03-02T03:10:00Z"
    })
    void typedRangeIsReadAndShownInAFormThatIsReadBack(String typed, Instant from, Instant to) {
        RangeChoice choice = RangeChoice.parse(typed, NOW);

        assertThat(choice.resolve(NOW)).isEqualTo(new TimeRange(from, to));
        assertThat(RangeChoice.parse(choice.text(NOW), NOW)).isEqualTo(choice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0m", "32d", "03:00", "now to 1h ago", "03:00 to later", "1h to 2h to 3h"})
    void badRangeIsRefused(String typed) {
        assertThatThrownBy(() -> RangeChoice.parse(typed, NOW)).isInstanceOf(Refusal.class);
    }

    @Test
    void wideningUndoesEachNarrowingAndThenDoubles() {
        TimeRange minute = TimeRange.last(ofMinutes(1), NOW.minusSeconds(300));
        range.narrow(minute);
        range.narrow(new TimeRange(minute.from(), minute.from()));
        assertThat(range.resolve().length()).isEqualTo(RangeChoice.SHORTEST);

        range.widen();
        assertThat(range.resolve()).isEqualTo(minute);
        range.widen();
        assertThat(range.choice().get()).isEqualTo(RangeChoice.DEFAULT);
        range.widen();
        assertThat(range.choice().get().text(NOW)).isEqualTo("30m");
    }
}
