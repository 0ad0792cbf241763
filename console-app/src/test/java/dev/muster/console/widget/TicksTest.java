package dev.muster.console.widget;

import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.text.ChartUnit;
import dev.muster.console.text.Formats;
import dev.muster.core.ops.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TicksTest {
    @AfterEach
    void backToUtc() {
        Formats.useZone(ZoneId.of("UTC"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0         | PER_SECOND   | 0/s, 1/s
            3         | PER_STEP     | 0, 1, 2, 3
            19313     | COUNT        | 0, 5K, 10K, 15K, 20K
            0.3       | PER_SECOND   | 0/s, 0.1/s, 0.2/s, 0.3/s
            54000     | MILLISECONDS | 0 ms, 20 s, 40 s, 60 s
            900000000 | BYTES        | 0 B, 256 MiB, 512 MiB, 768 MiB, 1 GiB
            """)
    void valueTicksAreRoundHaveUnitsAndCoverTheHighest(double highest, ChartUnit unit, String expected) {
        assertThat(Ticks.values(highest, unit, 4).stream().map(unit::tick).collect(joining(", ")))
                .isEqualTo(expected);
    }

    @Test
    void timeTicksAreRoundOnTheChosenZonesClock() {
        Formats.useZone(ZoneId.of("Asia/Kolkata"));

        assertThat(labels("2026-03-01T16:10:00Z", ofHours(4))).containsExactly("22:00", "23:00", "2 Mar", "01:00");
    }

    @Test
    void hourThatRepeatsIsTickedTwice() {
        Formats.useZone(ZoneId.of("Europe/Paris"));

        assertThat(labels("2026-10-24T22:30:00Z", ofHours(4))).containsExactly("01:00", "02:00", "02:00", "03:00");
    }

    private static List<String> labels(String from, Duration length) {
        Instant start = Instant.parse(from);
        return Ticks.times(new TimeRange(start, start.plus(length)), 4).stream()
                .map(Ticks.TimeTick::label)
                .toList();
    }
}
