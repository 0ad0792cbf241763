package dev.muster.console.screen;

import dev.muster.console.text.Formats;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.HeatShape;
import java.util.List;

/**
 * The cells of one size that a map draws.
 *
 * @param precision the length of their geohashes
 * @param cells those in and around the view, fullest first
 * @param hasRates false for the finest cells and for the past, where only users are counted
 * @param missing what is not drawn, and why; empty if there is nothing to say
 */
public record UserHeatmap(int precision, List<MapCell> cells, boolean hasRates, String missing) {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 5_000, "Users in a cell");

    /** Larger cells would be slabs across whole countries. From far out, the map draws these as dots instead. */
    private static final int COARSEST = 3;

    private static final double MIN_CELL_PIXELS = 7;
    private static final List<String> SIZES =
            List.of("5,000 km", "1,000 km", "150 km", "30 km", "5 km", "1 km", "150 m");

    /** {@code focus} is where most of the cell's users are: all of a small cell, and one city of a large one. */
    public record MapCell(Heatmap.Cell cell, Bounds focus) {
        private static final int SMALL_FROM = 5;
        private static final double CITY_KILOMETERS = 12;

        public static MapCell of(String geohash, CellLoad load) {
            Heatmap.Cell cell = Heatmap.Cell.of(geohash, load);
            return new MapCell(cell, bounds(cell));
        }

        /** The same cell, given the geohash of its fullest part. */
        public MapCell focusedOn(String part) {
            if (cell.geohash().length() >= SMALL_FROM) {
                return this;
            }
            Bounds fullest = bounds(part);
            return new MapCell(cell, Bounds.around(fullest.latitude(), fullest.longitude(), CITY_KILOMETERS));
        }

        public HeatShape shape(double value) {
            return new HeatShape(cell.geohash(), bounds(cell), value).focusedOn(focus);
        }
    }

    public static Bounds bounds(Heatmap.Cell cell) {
        return new Bounds(cell.south(), cell.west(), cell.north(), cell.east());
    }

    public static Bounds bounds(String geohash) {
        return bounds(Heatmap.Cell.of(geohash, CellLoad.NONE));
    }

    /** Returns the longest geohash length whose cells are big enough to see at this zoom. */
    public static int precisionFor(double pixelsPerDegree) {
        int precision = HeatQueries.FINEST;
        while (precision > COARSEST && 360.0 / (1L << ((5 * precision + 1) / 2)) * pixelsPerDegree < MIN_CELL_PIXELS) {
            precision--;
        }
        return precision;
    }

    /** Returns the words for users who are in no drawn cell. So few that they could be picked out are not mentioned. */
    static String tooSparse(long users, String where) {
        return users < Heatmap.MIN_USERS ? "" : Formats.count(users, "user") + " " + where + " are too sparse to draw.";
    }

    public List<HeatShape> userShapes() {
        return cells.stream()
                .map(mapCell -> mapCell.shape((double) mapCell.cell().load().users()))
                .toList();
    }

    public String legendNote() {
        return cells.isEmpty() ? missing : ("Cells of " + SIZES.get(precision - 1) + ". " + missing).strip();
    }
}
