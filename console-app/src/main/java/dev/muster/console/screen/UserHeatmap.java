package dev.muster.console.screen;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapView;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The users' heatmap as tiles for a map. */
public final class UserHeatmap {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 50_000, "Users in a cell");
    private static final double MIN_CELL_PIXELS = 9;
    private static final int MAX_PRECISION = 6;

    /** A cell that is {@code diffuse} is coarser than the rest, and holds only those whose own cells were too empty to draw. */
    public record MapCell(Heatmap.Cell cell, boolean diffuse) {
        public HeatShape shape(double value) {
            return new HeatShape(cell.geohash(), bounds(cell), value, diffuse);
        }
    }

    private UserHeatmap() {}

    /** Fullest first. */
    public static List<MapCell> cells(SharedFeeds sharedFeeds, double pixelsPerDegree) {
        Heatmap heatmap = sharedFeeds.load().map(FleetView.Load::heatmap).orElse(Heatmap.WITHHELD);
        int precision = Math.min(heatmap.finest(), precision(pixelsPerDegree));
        return heatmap.cells(precision).stream()
                .map(cell -> new MapCell(cell, cell.geohash().length() < precision))
                .toList();
    }

    public static Bounds bounds(Heatmap.Cell cell) {
        return new Bounds(cell.south(), cell.west(), cell.north(), cell.east());
    }

    public static Optional<String> whyWithheld(SharedFeeds sharedFeeds) {
        return sharedFeeds
                .load()
                .filter(load -> load.heatmap().withheld())
                .map(load -> "Denied: places are for the operator role.");
    }

    /** Keeps a map's tiles right for its zoom, which {@code tiles} is given. The result must be run when the figures change. */
    public static Runnable bind(MapView map, DoubleFunction<List<HeatShape>> shapes) {
        Runnable update =
                () -> map.setShapes(shapes.apply(map.pixelsPerDegreeProperty().get()));
        Widgets.runNowAndOnChange(
                update,
                map.pixelsPerDegreeProperty()
                        .map(zoom -> Math.getExponent(zoom.doubleValue()) + "/" + precision(zoom.doubleValue())));
        return update;
    }

    /** The longest geohash whose cells can still be seen at this zoom. */
    private static int precision(double pixelsPerDegree) {
        int precision = MAX_PRECISION;
        while (precision > 1 && 360.0 / (1L << ((5 * precision + 1) / 2)) * pixelsPerDegree < MIN_CELL_PIXELS) {
            precision--;
        }
        return precision;
    }
}
