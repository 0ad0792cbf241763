package dev.muster.core.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.nearby.cells.CellLoad;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeatmapTest {
    private final Heatmap heatmap = new Heatmap(
            Map.of(
                    "gcpvj",
                    CellLoad.of(7),
                    "gcpvh",
                    new CellLoad(3, 1, 1, 2, 0),
                    "gcpvn",
                    new CellLoad(2, 1, 1, 3, 4),
                    "xn76c",
                    CellLoad.of(4)),
            false);

    @Test
    void cellOfUnderFiveUsersIsNeverDrawnOnItsOwn() {
        assertThat(heatmap.withoutSmallCells().loads())
                .isEqualTo(Map.of("gcpvj", CellLoad.of(7), "gcpv", new CellLoad(5, 2, 2, 5, 4)));
    }

    @Test
    void cellsRollUpIntoTheirParents() {
        assertThat(heatmap.cells(3))
                .extracting(Heatmap.Cell::geohash, Heatmap.Cell::load)
                .containsExactly(tuple("gcp", new CellLoad(12, 2, 2, 5, 4)));
    }
}
