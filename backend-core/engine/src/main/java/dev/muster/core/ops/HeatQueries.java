package dev.muster.core.ops;

import static dev.muster.core.auth.Role.OPERATOR;

import dev.muster.core.geo.Box;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.heat.HeatStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The heatmap at street level, and in the past. {@link FleetView} has the coarser cells. No answer holds a cell of fewer
 * than {@link Heatmap#MIN_USERS}, counted over the whole fleet.
 */
public interface HeatQueries {
    /** The length of the finest cells' geohashes. They are about 150 m tall. */
    int FINEST = 7;

    /** The most cells of 5 km that an area may touch. Each is one read of the live store, if it has users. */
    int MAX_PARENTS = 256;

    int MAX_CELLS = 4_000;
    int MAX_FRAMES = 144;

    /**
     * The users in an area.
     *
     * @param cells users by geohash, as {@link HeatLevels} shows them: the fullest {@link #MAX_CELLS} that touch the area
     * @param sparse at least this many more are in or just around the area, in cells of too few users
     * @param omitted cells that were left out because there were too many
     * @param parents the cells of 5 km that were asked for
     * @param unread those of them that lack some node's counts, as when a shard does not answer
     */
    @SchemaName("HeatCells")
    record Cells(Map<String, Long> cells, long sparse, int omitted, int parents, int unread) {}

    /** Oldest first. */
    @SchemaName("HeatFrames")
    record Frames(List<HeatFrame> frames) {}

    /** Whether an area is small enough to ask {@link #cells} about. */
    static boolean isSmallEnough(Box area) {
        return HeatStore.PARENTS.countIn(area) <= MAX_PARENTS;
    }

    /** Refuses while a node of the first release is alive, because its users would be missing. */
    @OpsEndpoint(at = "GET /v1/ops/heat", role = OPERATOR, summary = "Count the users in an area's finest cells")
    CompletableFuture<Cells> cells(
            @Param(value = "bbox", about = "west,south,east,north in degrees") Box area,
            @Param(value = "precision", about = "The geohashes' length, from 5 to 7", byDefault = FINEST, max = FINEST)
                    int precision);

    /** Gives at most {@link #MAX_FRAMES}, evenly spread over the range. */
    @OpsEndpoint(at = "GET /v1/ops/heat/history", role = OPERATOR, summary = "Give the busiest cells of past moments")
    CompletableFuture<Frames> history(TimeRange range);
}
