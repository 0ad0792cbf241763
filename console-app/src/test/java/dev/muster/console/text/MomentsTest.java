package dev.muster.console.text;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Refusal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    private static final Instant NOW = Instant.parse("2026-10-26T09:30:00Z");

    @BeforeEach
    void inParis() {
        Formats.useZone(Moments.zone(" europe/paris "));
    }

    @AfterEach
    void backToUtc() {
        Formats.useZone(ZoneId.of("UTC"));
    }

    @ParameterizedTest
    @CsvSource({
        "now, 2026-10-26T09:30:00Z",
        "15m ago, 2026-10-26T09:15:00Z",
        "3:20, 2026-10-26T02:20:00Z",
        "23:00:05, 2026-10-25T22:00:05Z",
        "Yesterday 14:00, 2026-10-25T13:00:00Z",
        "2026-07-01, 2026-06-30T22:00:00Z",
        "2026-07-01 12:00, 2026-07-01T10:00:00Z",
        "03:20 UTC, 2026-10-26T03:20:00Z",
        "2026-07-01T12:00:00.5Z, 2026-07-01T12:00:00.500Z",
        "2026-07-01T12:00+05:30, 2026-07-01T06:30:00Z"
    })
    void timeIsReadInTheChosenZoneUnlessItNamesAnother(String typed, Instant meant) {
        assertThat(Moments.parse(typed, NOW)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({
        "18:00, 2026-10-26T17:00:00Z",
        "9:00, 2026-10-27T08:00:00Z",
        "Tomorrow 18:00, 2026-10-27T17:00:00Z",
        "tomorrow 7pm, 2026-10-27T18:00:00Z",
        "12:30 AM, 2026-10-26T23:30:00Z",
        "in 2 hours, 2026-10-26T11:30:00Z"
    })
    void timeToComeIsTheNextOfItsKind(String typed, Instant meant) {
        assertThat(Moments.parseFuture(typed, NOW)).isEqualTo(meant);
    }

    @Test
    void whatIsShownIsReadBackAlsoInTheHourThatRepeats() {
        Instant summer = Instant.parse("2026-10-25T00:30:00Z");
        Instant winter = summer.plus(ofHours(1));

        assertThat(Formats.dateAndTime(summer)).isEqualTo("2026-10-25 02:30:00 CEST");
        assertThat(Formats.time(winter)).isEqualTo("02:30:00 CET");
        assertThat(List.of(summer, winter))
                .allMatch(at -> Moments.parse(Formats.dateAndTime(at), NOW).equals(at));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "25:00", "2026-02-30 10:00", "99999999999d ago", "03:20 Mars/Olympus", "320"})
    void otherTextIsRefusedWithExamples(String typed) {
        assertThatThrownBy(() -> Moments.parse(typed, NOW))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Write one as");
    }
}
