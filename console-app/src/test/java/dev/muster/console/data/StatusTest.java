package dev.muster.console.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.archive.Event;
import dev.muster.styles.Tone;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTest {
    @ParameterizedTest
    @CsvSource({"done, GOOD", "incomplete, WARNING", "aborted, NEUTRAL"})
    void onlyASweepThatIsDoneGetsAGreenTick(String phase, Tone tone) {
        Event sweep = Event.of(
                Instant.EPOCH,
                Event.Kind.SWEEP,
                "1",
                "A sweep of the whole store by sre is " + phase + ": 3 findings, 2 accounts repaired.");

        assertThat(Status.of(sweep).tone()).isEqualTo(tone);
        assertThat(Status.of(sweep.kind()).tone()).isEqualTo(Tone.NEUTRAL);
    }
}
