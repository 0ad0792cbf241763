package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.data.FeedHistory;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.History;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryViewModelTest {
    private final History.Line line = new History.Line(
            Figure.FLAPS,
            "",
            IntStream.of(0, 10, 40)
                    .mapToObj(second -> new History.Point(Instant.ofEpochSecond(second), second))
                    .toList());

    @Test
    void missingStepIsAGapButOneThatIsStillOnItsWayIsNot() {
        assertThat(valuesUntil(70)).containsExactly(0.0, 10.0, Double.NaN, 40.0);
    }

    @Test
    void lineThatHasStoppedEndsInAGapSoThatItsLastValueIsNotTakenForTheCurrentOne() {
        assertThat(valuesUntil(120)).endsWith(40.0, Double.NaN);
    }

    private List<Double> valuesUntil(long second) {
        return HistoryViewModel.withGaps(line, ofSeconds(10), Instant.ofEpochSecond(second)).stream()
                .map(FeedHistory.Point::value)
                .toList();
    }
}
