package dev.muster.core.ops;

import dev.muster.core.auth.Role;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The nodes, and what the living ones add up to.
 *
 * @param at by the live store's clock
 * @param nodes sorted by name; a dead node is listed until it has been reaped
 * @param load null when no node is alive: the figures are then unavailable, not zero
 * @param omitted how many more nodes there are in each state, if this is a brief view of a large fleet; otherwise null
 * @param unread the living nodes whose reports could not be read, and that are missing from the figures; null if none
 */
@SchemaName(value = "Fleet", alias = "FleetView")
public record FleetView(
        Instant at,
        List<NodeView> nodes,
        @Nullable Load load,
        @Nullable Map<NodeView.Life, Integer> omitted,
        @Nullable Integer unread)
        implements RoleFiltered {
    private static final int MAX_NAMED = 20;

    public FleetView(Instant at, List<NodeView> nodes, @Nullable Load load) {
        this(at, nodes, load, null, null);
    }

    /** How many nodes are in a state, listed or not. */
    public int count(NodeView.Life state) {
        return (int) nodes.stream().filter(node -> node.state() == state).count()
                + (omitted == null ? 0 : omitted.getOrDefault(state, 0));
    }

    /** The same view, with every node listed. */
    public FleetView withAll(List<NodeView> all) {
        return new FleetView(at, all, load, null, unread);
    }

    /**
     * A cell is a place, so support sees none. A cell with a handful of users would point at them, so nobody sees
     * those.
     */
    @Override
    public FleetView forRole(Role role) {
        return withHeatmap(role == Role.OPERATOR ? Heatmap::withoutSmallCells : any -> Heatmap.WITHHELD);
    }

    public FleetView withHeatmap(UnaryOperator<Heatmap> change) {
        return load == null
                ? this
                : new FleetView(
                        at,
                        nodes,
                        new Load(load.totals(), load.leases(), load.fanout(), change.apply(load.heatmap())),
                        omitted,
                        unread);
    }

    /** The running nodes of this name. Refuses if there is none, or if they are the last and that was not confirmed. */
    public List<NodeView> toDrain(String name, boolean evenIfLast) {
        List<NodeView> running =
                nodes.stream().filter(node -> node.state().isRunning()).toList();
        List<NodeView> named =
                running.stream().filter(node -> node.name().equals(name)).toList();
        if (named.isEmpty()) {
            String others =
                    running.stream().limit(MAX_NAMED).map(NodeView::name).collect(Collectors.joining(", "));
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    "No running node is called " + name + ". "
                            + (others.isEmpty()
                                    ? "None is running."
                                    : "Running: " + others + (running.size() > MAX_NAMED ? ", and others." : ".")));
        }
        boolean last = running.stream()
                .filter(node -> node.state() == NodeView.Life.LIVE)
                .allMatch(named::contains);
        if (last && !evenIfLast && named.stream().anyMatch(node -> node.state() == NodeView.Life.LIVE)) {
            throw new Refusal(
                    Refusal.Code.LAST_NODE, name + " is the last node, so its clients would have nowhere to go.");
        }
        return named;
    }

    /** Rates are over each node's last second. */
    @SchemaName(value = "FleetLoad", alias = "FleetViewLoad")
    public record Load(Totals totals, LeaseStats leases, Fanout fanout, Heatmap heatmap) {}

    /**
     * The headline figures.
     *
     * @param online accounts, not connections
     * @param estimated whether online and away come from samples, as they do for a large fleet
     * @param margin how far online and away may each be off, 19 times in 20; null unless they are estimated
     * @param sharing accounts that have a position now
     * @param pushesPerSecond frames pushed to clients
     * @param unsaved last-seen times that are waiting for the durable store
     * @param eventsWaiting events that a receiver has yet to take; null if no node has a receiver
     */
    @SchemaName(value = "FleetTotals", alias = "FleetViewTotals")
    public record Totals(
            long online,
            long away,
            boolean estimated,
            long connections,
            long sharing,
            double heartbeatsPerSecond,
            double pushesPerSecond,
            long unsaved,
            @Nullable Long margin,
            @Nullable Long eventsWaiting) {}
}
