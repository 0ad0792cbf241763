package dev.muster.core.nearby.heat;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Each node's counts of users by {@link #FINEST} cell, kept by {@link #PARENTS} cell. They name no user, and expire by
 * themselves. Each method is one atomic step that is safe to repeat.
 */
public interface HeatStore {
    /** Cells of about 5 km. */
    Grid PARENTS = new Grid(5);

    /** Cells of about 150 m, 1,024 to a parent. */
    Grid FINEST = new Grid(7);

    /** The most that any counts may be kept for. */
    Duration LONGEST = Duration.ofMinutes(2);

    /**
     * Replaces one node's counts in a parent. No counts removes them.
     *
     * @param counts by the two characters that a cell's geohash adds to its parent's
     */
    CompletableFuture<Void> put(String parent, NodeId node, Map<String, Long> counts, Duration keep);

    /** The counts that have not expired. Writes nothing. */
    CompletableFuture<Map<NodeId, Map<String, Long>>> read(String parent);
}
