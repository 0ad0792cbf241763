package dev.muster.core.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Map;
import org.junit.jupiter.api.Test;

class HeatmapTest {
    private final Heatmap heatmap = new Heatmap(Map.of("gcpvj", 7L, "gcpvh", 3L, "gcpvn", 2L, "xn76c", 4L), false);

    @Test
    void cellOfUnderFiveUsersIsNeverDrawnOnItsOwn() {
        assertThat(heatmap.cells(5))
                .extracting(Heatmap.Cell::geohash, Heatmap.Cell::users)
                .containsExactly(tuple("gcpvj", 7L), tuple("gcpv", 5L));
        assertThat(heatmap.withoutSmallCells().users()).containsOnlyKeys("gcpvj", "gcpv");
    }

    @Test
    void cellsRollUpIntoTheirParents() {
        assertThat(heatmap.cells(3))
                .extracting(Heatmap.Cell::geohash, Heatmap.Cell::users)
                .containsExactly(tuple("gcp", 12L));
    }
}
