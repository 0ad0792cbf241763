package dev.muster.core.ops;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Policies;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells whose policy is not the usual one, or is pinned. */
@SchemaName("PolicyList")
public record PolicyList(long version, List<CellSummary> cells) {
    /**
     * One cell's policy.
     *
     * @param leaving the mode before, while both are in use
     * @param pinnedUntil null if it was chosen from the measured rate
     */
    @SchemaName(value = "CellSummary", alias = "PolicyListLine")
    public record CellSummary(
            String cell,
            CellPolicy policy,
            @Nullable CellMode leaving,
            @Nullable Instant pinnedUntil) {
        public static CellSummary of(String geohash, Policies policies) {
            Policies.CellState state = policies.of(geohash);
            return new CellSummary(
                    geohash,
                    Grid.isPolar(geohash) ? Policies.POLAR : state.policy(),
                    state.leaving(),
                    state.pinnedUntil());
        }
    }

    public static PolicyList of(Policies policies) {
        return new PolicyList(
                policies.version(),
                policies.cells().keySet().stream()
                        .sorted()
                        .map(cell -> CellSummary.of(cell, policies))
                        .toList());
    }

    public CellPolicy policyOf(String geohash) {
        return cells.stream()
                .filter(line -> line.cell().equals(geohash))
                .findFirst()
                .orElseGet(() -> CellSummary.of(geohash, Policies.NONE))
                .policy();
    }
}
