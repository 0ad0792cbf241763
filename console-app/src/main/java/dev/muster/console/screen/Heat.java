package dev.muster.console.screen;

import dev.muster.console.live.Live;
import dev.muster.console.widget.Parts;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.MapView;
import dev.muster.maps.Tile;
import java.util.List;
import java.util.Optional;

/** The users' heatmap as tiles for a map. */
public final class Heat {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 50_000, "Users in a cell");

    private static final double SMALLEST_TILE_PIXELS = 9;
    private static final int FINEST = 6;

    private Heat() {}

    /** The longest geohash whose cells can still be seen at this zoom. */
    public static int precision(double pixelsPerDegree) {
        int precision = FINEST;
        while (precision > 1 && 360.0 / (1L << ((5 * precision + 1) / 2)) * pixelsPerDegree < SMALLEST_TILE_PIXELS) {
            precision--;
        }
        return precision;
    }

    /** Fullest first. A cell coarser than the rest holds only those whose own cells were too empty to draw. */
    public static List<Tile> tiles(Heatmap heatmap, double pixelsPerDegree) {
        int reported =
                heatmap.users().keySet().stream().mapToInt(String::length).max().orElse(1);
        int precision = Math.min(reported, precision(pixelsPerDegree));
        return heatmap.cells(precision).stream()
                .map(cell -> new Tile(
                        cell.geohash(),
                        new Bounds(cell.south(), cell.west(), cell.north(), cell.east()),
                        cell.users(),
                        cell.geohash().length() < precision))
                .toList();
    }

    public static Optional<String> whyWithheld(Live live) {
        return live.load()
                .filter(load -> load.heatmap().withheld())
                .map(load -> "Denied: places are for the operator role.");
    }

    /** Keeps a map's tiles right for its zoom. The result must be run when the figures change. */
    public static Runnable feed(MapView map, Live live) {
        Runnable update = () -> map.setTiles(live.load()
                .map(load -> tiles(load.heatmap(), map.pixelsPerDegreeProperty().get()))
                .orElse(List.of()));
        Parts.watch(update, map.pixelsPerDegreeProperty().map(zoom -> precision(zoom.doubleValue())));
        return update;
    }
}
