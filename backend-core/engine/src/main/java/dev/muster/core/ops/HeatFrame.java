package dev.muster.core.ops;

import dev.muster.core.archive.Archive;
import dev.muster.core.model.SchemaName;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * The busiest cells at one moment, at every zoom. It holds counts only, and none under {@link Heatmap#MIN_USERS}.
 *
 * @param cells users by geohash, of every length. Each count is whole, so add up only those of one length.
 */
@SchemaName("HeatFrame")
public record HeatFrame(Instant at, Map<String, Long> cells) {
    /** How many cells are kept, for each length of geohash from 1. */
    private static final List<Integer> KEPT = List.of(8, 24, 300, 200, 200, 400, 600);

    /**
     * Picks the busiest cells of each length. The two maps count the same users, so a cell takes the larger of its two
     * sums.
     *
     * @param everywhere all the users, by geohashes of any length
     * @param inDetail the users of the busiest areas, by the finest geohashes
     */
    public static HeatFrame of(Instant at, Map<String, Long> everywhere, Map<String, Long> inDetail) {
        Map<String, Long> cells = new TreeMap<>();
        for (int length = 1; length <= KEPT.size(); length++) {
            Map<String, Long> sums = sum(everywhere, length);
            sum(inDetail, length).forEach((cell, users) -> sums.merge(cell, users, Math::max));
            cells.putAll(fullest(sums, KEPT.get(length - 1)));
        }
        return new HeatFrame(at, Collections.unmodifiableMap(cells));
    }

    /** Adds counts up by the first {@code length} characters of their geohashes. Shorter geohashes are left out. */
    public static Map<String, Long> sum(Map<String, Long> counts, int length) {
        Map<String, Long> sums = new HashMap<>();
        counts.forEach((cell, users) -> {
            if (cell.length() >= length) {
                sums.merge(cell.substring(0, length), users, Long::sum);
            }
        });
        return sums;
    }

    /** The fullest of the cells that may be shown, in that order. */
    public static Map<String, Long> fullest(Map<String, Long> counts, int most) {
        Map<String, Long> kept = new LinkedHashMap<>();
        counts.entrySet().stream()
                .filter(cell -> cell.getValue() >= Heatmap.MIN_USERS)
                .sorted(Comparator.comparingLong((Map.Entry<String, Long> cell) -> -cell.getValue())
                        .thenComparing(Map.Entry::getKey))
                .limit(most)
                .forEach(cell -> kept.put(cell.getKey(), cell.getValue()));
        return kept;
    }

    /** Replaces any frame of the same moment, so it does no harm if two nodes record one. */
    public CompletableFuture<Void> saveTo(Archive archive) {
        return archive.put(Archive.Series.HEAT, Archive.Entry.of(at, "", this));
    }
}
