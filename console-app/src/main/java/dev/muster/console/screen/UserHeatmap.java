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

/** Turns the fleet's heatmap of users into shapes for a map. */
public final class UserHeatmap {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 50_000, "Users in a cell");
    private static final double MIN_CELL_PIXELS = 9;
    private static final int MAX_PRECISION = 6;

    /**
     * A cell as it is drawn. A {@code diffuse} cell is larger than the others, and counts only the users whose own
     * cells had too few users to draw.
     */
    public record MapCell(Heatmap.Cell cell, boolean diffuse) {
        public HeatShape shape(double value) {
            return new HeatShape(cell.geohash(), bounds(cell), value);
        }
    }

    private UserHeatmap() {}

    /** Returns the cells to draw at this zoom, those with the most users first. */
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

    /**
     * Updates a map's shapes as its zoom changes. {@code shapes} is given the zoom in pixels per degree. Returns the
     * update, which the caller must run whenever the data changes.
     */
    public static Runnable bind(MapView map, DoubleFunction<List<HeatShape>> shapes) {
        Runnable update =
                () -> map.setShapes(shapes.apply(map.pixelsPerDegreeProperty().get()));
        Widgets.runNowAndOnChange(
                update,
                map.pixelsPerDegreeProperty()
                        .map(zoom -> Math.getExponent(zoom.doubleValue()) + "/" + precision(zoom.doubleValue())));
        return update;
    }

    /** Returns the longest geohash length whose cells are big enough to see at this zoom. */
    private static int precision(double pixelsPerDegree) {
        int precision = MAX_PRECISION;
        while (precision > 1 && 360.0 / (1L << ((5 * precision + 1) / 2)) * pixelsPerDegree < MIN_CELL_PIXELS) {
            precision--;
        }
        return precision;
    }
}
