package dev.muster.core.simulation;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One fault and how long it lasted.
 *
 * @param host the node that it struck; null for a fault of a store or the network
 * @param shards those that it struck
 */
record Occurrence(Fault fault, Instant from, Instant to, World.Host host, List<SimulatedShard> shards) {
    static Predicate<Occurrence> of(Set<Fault> kinds) {
        return occurrence -> kinds.contains(occurrence.fault);
    }

    static Predicate<Occurrence> of(Fault first, Fault... rest) {
        return of(EnumSet.of(first, rest));
    }

    static Predicate<Occurrence> on(SimulatedShard shard, Set<Fault> kinds) {
        return of(kinds).and(occurrence -> occurrence.shards.contains(shard));
    }

    /** Compares nodes by name, so that a node that is still starting after a crash counts as struck. */
    static Predicate<Occurrence> on(World.Host host) {
        return occurrence -> occurrence.host != null
                && occurrence.host.id().name().equals(host.id().name());
    }

    boolean overlaps(Instant start, Instant end) {
        return !to.isBefore(start) && !from.isAfter(end);
    }

    @Override
    public String toString() {
        return fault + (host == null ? " " + shards : " of " + host.id()) + " from " + from + " to " + to;
    }
}
