package dev.muster.core.ops;

import dev.muster.core.archive.Archive;
import dev.muster.core.model.SchemaName;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * The busiest cells at one moment, at every zoom. It holds counts only, and none under {@link Heatmap#MIN_USERS}.
 *
 * @param cells users by geohash, of every length. A cell includes those inside it, so add up only those of one length.
 * @param partial whether some of the finest counts could not be read, so that small cells are missing
 */
@SchemaName("HeatFrame")
public record HeatFrame(Instant at, Map<String, Long> cells, boolean partial) {
    /** How many cells are kept, for each length of geohash from 1. */
    private static final List<Integer> KEPT = List.of(8, 24, 300, 200, 200, 400, 600);

    /** Picks the busiest cells of each length. */
    public static HeatFrame of(Instant at, HeatLevels levels, boolean partial) {
        Map<String, Long> cells = new TreeMap<>();
        for (int length = 1; length <= KEPT.size(); length++) {
            cells.putAll(HeatLevels.fullest(levels.at(length), KEPT.get(length - 1)));
        }
        return new HeatFrame(at, Collections.unmodifiableMap(cells), partial);
    }

    /** Replaces any frame of the same moment, so it does no harm if two nodes record one. */
    public CompletableFuture<Void> saveTo(Archive archive) {
        return archive.put(Archive.Series.HEAT, Archive.Entry.of(at, "", this));
    }
}
