package dev.muster.core.ops;

import static java.util.Objects.requireNonNull;

import ch.hsr.geohash.BoundingBox;
import ch.hsr.geohash.GeoHash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where the users who share a position are.
 *
 * @param users counts by geohash. A node with very many cells reports shorter geohashes, so lengths may differ.
 * @param withheld whether it is empty because the reader may see no places
 */
public record Heatmap(Map<String, Long> users, boolean withheld) {
    public static final Heatmap WITHHELD = new Heatmap(Map.of(), true);
    /** The fewest users that a cell may be drawn with, so that a cell never points at a person. */
    public static final int MIN_USERS = 5;

    /** A geohash cell, with its edges in degrees. */
    public record Cell(String geohash, double south, double west, double north, double east, long users) {}

    /**
     * The cells that may be drawn, fullest first, at most {@code precision} characters long. Cells with too few users are
     * merged into their parent, level by level; so a larger cell counts only those that its drawn children do not, and the
     * few who are left at the top are in no cell.
     */
    public List<Cell> cells(int precision) {
        Map<String, Long> pending = new HashMap<>();
        users.forEach((geohash, count) ->
                pending.merge(geohash.substring(0, Math.min(precision, geohash.length())), count, Long::sum));
        List<Cell> cells = new ArrayList<>();
        for (int length = precision; length >= 1; length--) {
            for (String geohash : List.copyOf(pending.keySet())) {
                if (geohash.length() == length) {
                    long count = requireNonNull(pending.remove(geohash));
                    if (count >= MIN_USERS) {
                        cells.add(cell(geohash, count));
                    } else {
                        pending.merge(geohash.substring(0, length - 1), count, Long::sum);
                    }
                }
            }
        }
        cells.sort(Comparator.comparingLong(Cell::users).reversed().thenComparing(Cell::geohash));
        return cells;
    }

    /** The same map, holding only the cells that may be drawn. */
    public Heatmap withoutSmallCells() {
        int finest = users.keySet().stream().mapToInt(String::length).max().orElse(1);
        return new Heatmap(cells(finest).stream().collect(Collectors.toMap(Cell::geohash, Cell::users)), withheld);
    }

    private static Cell cell(String geohash, long users) {
        BoundingBox box = GeoHash.fromGeohashString(geohash).getBoundingBox();
        return new Cell(
                geohash,
                box.getSouthLatitude(),
                box.getWestLongitude(),
                box.getNorthLatitude(),
                box.getEastLongitude(),
                users);
    }
}
