package dev.muster.console.screen;

import dev.muster.console.live.Live;
import dev.muster.console.widget.Parts;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.MapView;
import dev.muster.maps.Tile;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The users' heatmap as tiles for a map. */
public final class Heat {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 50_000, "Users in a cell");
    private static final double SMALLEST_TILE_PIXELS = 9;
    private static final int FINEST = 6;

    /** A cell that is {@code diffuse} is coarser than the rest, and holds only those whose own cells were too empty to draw. */
    public record Patch(Heatmap.Cell cell, boolean diffuse) {
        public Tile tile(double value) {
            return new Tile(cell.geohash(), bounds(cell), value, diffuse);
        }
    }

    private Heat() {}

    /** Fullest first. */
    public static List<Patch> patches(Live live, double pixelsPerDegree) {
        Heatmap heatmap = live.load().map(FleetView.Load::heatmap).orElse(Heatmap.WITHHELD);
        int precision = Math.min(heatmap.finest(), precision(pixelsPerDegree));
        return heatmap.cells(precision).stream()
                .map(cell -> new Patch(cell, cell.geohash().length() < precision))
                .toList();
    }

    public static Bounds bounds(Heatmap.Cell cell) {
        return new Bounds(cell.south(), cell.west(), cell.north(), cell.east());
    }

    public static Optional<String> whyWithheld(Live live) {
        return live.load()
                .filter(load -> load.heatmap().withheld())
                .map(load -> "Denied: places are for the operator role.");
    }

    /** Keeps a map's tiles right for its zoom, which {@code tiles} is given. The result must be run when the figures change. */
    public static Runnable feed(MapView map, DoubleFunction<List<Tile>> tiles) {
        Runnable update =
                () -> map.setTiles(tiles.apply(map.pixelsPerDegreeProperty().get()));
        Parts.watch(
                update,
                map.pixelsPerDegreeProperty()
                        .map(zoom -> Math.getExponent(zoom.doubleValue()) + "/" + precision(zoom.doubleValue())));
        return update;
    }

    /** The longest geohash whose cells can still be seen at this zoom. */
    private static int precision(double pixelsPerDegree) {
        int precision = FINEST;
        while (precision > 1 && 360.0 / (1L << ((5 * precision + 1) / 2)) * pixelsPerDegree < SMALLEST_TILE_PIXELS) {
            precision--;
        }
        return precision;
    }
}
