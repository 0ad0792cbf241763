package dev.muster.core.nearby;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Author;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.simulation.World;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaterPinsTest {
    private static final String CELL = "gcw25";

    private final World world = new World(Map.of());
    private final World.Host node = world.start("one");
    private final Operator operator = node.engine().operator(new Author("test", ""));

    @Test
    void pinInForceGoesOnUntilTheLaterOneStartsAndReplacesIt() {
        world.await(operator.pin(CELL, new PinRequest(CellMode.SPLIT, 0, 600)));
        pinIn(ofSeconds(30), CellMode.DIRECT, 20);

        assertThat(report().nextPin().policy().mode()).isEqualTo(CellMode.DIRECT);
        assertThat(Stream.of(20, 20, 20).map(this::modeAfter))
                .containsExactly(CellMode.SPLIT, CellMode.DIRECT, CellMode.CELL);
        assertThat(report().nextPin()).isNull();
    }

    @Test
    void secondLaterPinReplacesOneThatWaitsButNotOneThatHasStarted() {
        pinIn(ofSeconds(5), CellMode.SPLIT, 600);
        world.pass(ofSeconds(1));
        pinIn(ofSeconds(20), CellMode.DIRECT, 600);
        assertThat(Stream.of(15, 15).map(this::modeAfter)).containsExactly(CellMode.CELL, CellMode.DIRECT);

        pinIn(ofSeconds(20), CellMode.SPLIT, 600);
        assertThat(Stream.of(15, 15).map(this::modeAfter)).containsExactly(CellMode.DIRECT, CellMode.SPLIT);
    }

    @Test
    void unpinEndsALaterPinWhetherOrNotItHasStarted() {
        pinIn(ofSeconds(5), CellMode.SPLIT, 600);
        assertThat(modeAfter(10)).isEqualTo(CellMode.SPLIT);
        pinIn(ofSeconds(20), CellMode.DIRECT, 600);
        world.pass(ofSeconds(1));
        world.await(operator.unpin(CELL));

        assertThat(report().nextPin()).isNull();
        assertThat(Stream.of(10, 20).map(this::modeAfter)).containsOnly(CellMode.CELL);
    }

    @Test
    void startMustBeInTheComingWeek() {
        for (Duration wait : new Duration[] {ofSeconds(-30), ofDays(8)}) {
            assertThatThrownBy(() -> pinIn(wait, CellMode.DIRECT, 60)).hasMessageContaining("within the next 7 days");
        }
    }

    private void pinIn(Duration wait, CellMode mode, int forSeconds) {
        world.await(operator.pinLater(CELL, world.time.now().plus(wait), new PinRequest(mode, 0, forSeconds)));
    }

    private CellMode modeAfter(int seconds) {
        world.pass(ofSeconds(seconds));
        return report().line().policy().mode();
    }

    private CellReport report() {
        return world.await(node.engine().inspector().cell(CELL));
    }
}
