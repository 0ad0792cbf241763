package dev.muster.core.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.ops.Forecast;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StadiumBenchTest {
    @Test
    void everyFixOfASmallCrowdIsCountedAtEachOfItsFriends() {
        Duration second = Duration.ofSeconds(1);
        StadiumBench bench = new StadiumBench(
                new Forecast.Crowd(20, 2, 4, 100),
                false,
                List.of(CellMode.DIRECT),
                Duration.ZERO,
                second,
                second,
                step -> {});

        assertThat(bench.run()).singleElement().satisfies(result -> {
            assertThat(result.forecast().pushes()).isEqualTo(50);
            assertThat(result.measured().pushes()).isPositive();
            assertThat(List.of(result.missing(), result.problems())).containsOnly(0L);
        });
    }
}
