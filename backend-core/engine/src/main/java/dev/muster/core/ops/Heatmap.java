package dev.muster.core.ops;

import static java.util.Objects.requireNonNull;

import ch.hsr.geohash.BoundingBox;
import ch.hsr.geohash.GeoHash;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.CellLoad;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where the users who share a position are, and what they cost.
 *
 * @param loads by geohash. A node with very many cells reports shorter geohashes, so lengths may differ.
 * @param withheld whether it is empty because the reader may see no places
 */
@SchemaName("Heatmap")
public record Heatmap(Map<String, CellLoad> loads, boolean withheld) {
    public static final Heatmap WITHHELD = new Heatmap(Map.of(), true);

    /** The fewest users that a cell may be drawn with, so that a cell never points at a person. */
    public static final int MIN_USERS = 5;

    /** A geohash cell, with its edges in degrees. */
    public record Cell(String geohash, double south, double west, double north, double east, CellLoad load) {
        public static Cell of(String geohash, CellLoad load) {
            BoundingBox box = GeoHash.fromGeohashString(geohash).getBoundingBox();
            return new Cell(
                    geohash,
                    box.getSouthLatitude(),
                    box.getWestLongitude(),
                    box.getNorthLatitude(),
                    box.getEastLongitude(),
                    load);
        }
    }

    /** A geohash that is as fine as any deployment's cells. */
    public static String geohash(Position position) {
        return Grid.COARSE.geohash(position);
    }

    /**
     * The cells that may be drawn, fullest first, at most {@code precision} characters long. Cells with too few users
     * are merged into their parent, level by level; so a larger cell counts only those that its drawn children do not,
     * and the few who are left at the top are in no cell.
     */
    public List<Cell> cells(int precision) {
        Map<String, CellLoad> pending = new HashMap<>();
        loads.forEach((geohash, load) ->
                pending.merge(geohash.substring(0, Math.min(precision, geohash.length())), load, CellLoad::plus));
        List<Cell> cells = new ArrayList<>();
        for (int length = precision; length >= 1; length--) {
            for (String geohash : List.copyOf(pending.keySet())) {
                if (geohash.length() == length) {
                    CellLoad load = requireNonNull(pending.remove(geohash));
                    if (load.users() >= MIN_USERS) {
                        cells.add(Cell.of(geohash, load.times(1)));
                    } else {
                        pending.merge(geohash.substring(0, length - 1), load, CellLoad::plus);
                    }
                }
            }
        }
        cells.sort(Comparator.comparingLong((Cell cell) -> -cell.load().users()).thenComparing(Cell::geohash));
        return cells;
    }

    /** The length of the longest geohash. */
    public int finest() {
        return loads.keySet().stream().mapToInt(String::length).max().orElse(1);
    }

    /** The same map, holding only the cells that may be drawn. */
    public Heatmap withoutSmallCells() {
        return new Heatmap(cells(finest()).stream().collect(Collectors.toMap(Cell::geohash, Cell::load)), withheld);
    }
}
