package dev.muster.console.screen.map;

import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.PolicyList;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapOutline;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The hot and pinned cells, as the map shows them at any zoom. */
record CellPolicies(PolicyList list) {
    /** A split cell has this many parts each way. */
    private static final int PARTS_ACROSS = 32;

    private static final double MIN_PART_PIXELS = 5;

    /** Returns the policy of the cell that holds a smaller one, or the highest policy inside a larger one. */
    CellPolicy of(String geohash) {
        return list.cells().stream()
                .filter(hot -> geohash.startsWith(hot.cell()) || hot.cell().startsWith(geohash))
                .map(PolicyList.CellSummary::policy)
                .max(Comparator.comparing(CellPolicy::mode).thenComparing(CellPolicy::cap))
                .orElseGet(() -> list.policyOf(geohash));
    }

    /** Returns a labelled box for each hot cell near the view, and a split cell's parts if they are large enough to see. */
    List<MapOutline> outlines(MapArea view) {
        Bounds around = view.widened(1);
        return list.cells().stream()
                .filter(hot -> UserHeatmap.bounds(hot.cell()).intersects(around))
                .flatMap(hot -> {
                    Bounds box = UserHeatmap.bounds(hot.cell());
                    boolean showsParts = hot.policy().mode() == CellMode.SPLIT
                            && (box.east() - box.west()) / PARTS_ACROSS * view.pixelsPerDegree() >= MIN_PART_PIXELS;
                    return Stream.concat(
                            showsParts ? parts(box) : Stream.empty(),
                            Stream.of(new MapOutline(box, label(hot), false)));
                })
                .toList();
    }

    private static String label(PolicyList.CellSummary hot) {
        return hot.cell() + ": " + hot.policy().words()
                + (hot.policy().mode() == CellMode.SPLIT ? " in 1,024 parts" : "")
                + (hot.pinnedUntil() == null ? "" : ", pinned");
    }

    /** Every other row and every other column, whose edges make the whole lattice with a thirtieth of the boxes. */
    private static Stream<MapOutline> parts(Bounds cell) {
        double tall = (cell.north() - cell.south()) / PARTS_ACROSS;
        double wide = (cell.east() - cell.west()) / PARTS_ACROSS;
        return IntStream.iterate(1, i -> i < PARTS_ACROSS, i -> i + 2)
                .boxed()
                .flatMap(i -> Stream.of(
                        new Bounds(cell.south() + i * tall, cell.west(), cell.south() + (i + 1) * tall, cell.east()),
                        new Bounds(cell.south(), cell.west() + i * wide, cell.north(), cell.west() + (i + 1) * wide)))
                .map(strip -> new MapOutline(strip, "", true));
    }
}
