package dev.muster.core.ops;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The nodes, and what the living ones add up to.
 *
 * @param at by the live store's clock
 * @param nodes sorted by name; a dead node is listed until it has been reaped
 * @param load null when no node is alive: the figures are then unavailable, not zero
 */
public record FleetView(
        Instant at, List<NodeView> nodes, @Nullable Load load) {

    public FleetView withHeatmap(UnaryOperator<Heatmap> change) {
        return load == null
                ? this
                : new FleetView(
                        at, nodes, new Load(load.totals(), load.leases(), load.fanout(), change.apply(load.heatmap())));
    }

    /** Rates are over each node's last second. */
    public record Load(Totals totals, LeaseStats leases, Fanout fanout, Heatmap heatmap) {}

    /**
     * The headline figures.
     *
     * @param online accounts, not connections
     * @param estimated whether online and away come from samples, as they do for a large fleet
     * @param sharing accounts that have a position now
     * @param pushesPerSecond presence and nearby frames sent to clients
     */
    public record Totals(
            long online,
            long away,
            boolean estimated,
            long connections,
            long sharing,
            double heartbeatsPerSecond,
            double pushesPerSecond) {}
}
