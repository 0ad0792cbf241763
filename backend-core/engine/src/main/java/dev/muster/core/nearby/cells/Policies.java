package dev.muster.core.nearby.cells;

import dev.muster.core.geo.Grid;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The policies that the whole fleet follows, under one version number. Only cells that differ from the usual policy are
 * listed.
 *
 * <p>A cell changes its mode over two versions. In the first, publishers and subscribers use both the old mode and the
 * new. The second drops the old one. No version is written until every living node has adopted the one before, so any
 * two nodes always share a channel.
 */
public record Policies(long version, Map<String, CellState> cells) {
    public static final Policies NONE = new Policies(0, Map.of());

    /** The policy beyond 80° of latitude, where cells are so narrow that a cover would have thousands. */
    public static final CellPolicy POLAR = new CellPolicy(CellMode.DIRECT, Duration.ZERO);

    /**
     * One cell's policy.
     *
     * @param leaving the mode before, while it is still in use
     * @param pinnedUntil null if it was chosen from the measured rate
     */
    public record CellState(
            CellPolicy policy,
            @Nullable CellMode leaving,
            @Nullable Instant pinnedUntil) {
        static final CellState USUAL = new CellState(CellPolicy.USUAL, null, null);

        Set<CellMode> modes() {
            return leaving == null ? EnumSet.of(policy.mode()) : EnumSet.of(policy.mode(), leaving);
        }
    }

    public CellState of(String cell) {
        return Grid.isPolarCap(cell) ? new CellState(POLAR, null, null) : cells.getOrDefault(cell, CellState.USUAL);
    }
}
