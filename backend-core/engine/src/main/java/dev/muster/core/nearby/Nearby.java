package dev.muster.core.nearby;

import dev.muster.core.archive.Archive;
import dev.muster.core.bus.Post;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Loop;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.HotCells;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.nearby.cells.Routing;
import dev.muster.core.nearby.cells.Steward;
import dev.muster.core.nearby.cells.Traffic;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Nearby friends on one node, joined up. It belongs to the node's loop. */
public final class Nearby {
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);
    private static final Duration EXPIRE_HISTORY_EVERY = Duration.ofSeconds(10);

    /** What it needs of the live store and of the durable one. */
    public record Ports(
            Positions positions, PolicyStore policies, RulesStore rules, HistoryStore history, Archive archive) {}

    private final Loop loop;
    private final Duration tick;
    private final Traffic traffic;
    private final Locations locations;
    private final Viewers viewers;
    private final LocationHistory history;
    private final Fixes fixes;
    private final HotCells hotCells;
    private final Lookout lookout;
    private Map<String, CellLoad> loads = Map.of();

    public Nearby(
            Ports ports,
            People people,
            Membership membership,
            Post post,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.loop = loop;
        tick = Collections.min(List.of(LONGEST_TICK, membership.fleetLease().dividedBy(8)));
        traffic = new Traffic(telemetry, loop.clock());
        Routing routing = new Routing(loop.clock(), membership.fleetLease().dividedBy(2));
        locations = new Locations(ports.positions(), ports.rules(), post, membership.clock(), settings);
        viewers = new Viewers(
                ports.positions(), locations, routing, traffic, people, membership, post, loop, telemetry, settings);
        history = new LocationHistory(ports.history(), viewers, telemetry);
        fixes = new Fixes(
                viewers, locations, new Publisher(routing, traffic, post, loop, telemetry, settings.grid()), history);
        Steward steward = new Steward(ports.policies(), ports.archive(), membership, loop, telemetry, settings);
        hotCells = new HotCells(ports.policies(), routing, viewers, steward, membership, post, loop);
        lookout = new Lookout(
                ports.positions(), people.relations()::read, people.profiles()::read, loop, settings.radiusMeters());
    }

    public CompletableFuture<Void> start() {
        loop.every(tick, this::tick);
        loop.every(EXPIRE_HISTORY_EVERY, history::expire);
        return CompletableFuture.allOf(viewers.start(), hotCells.start());
    }

    public Locations locations() {
        return locations;
    }

    public Fixes fixes() {
        return fixes;
    }

    public Viewers viewers() {
        return viewers;
    }

    public LocationHistory history() {
        return history;
    }

    public Lookout lookout() {
        return lookout;
    }

    /** By geohash, as of the last tick. Each user is counted by one node. */
    public Map<String, CellLoad> loads() {
        return loads;
    }

    /** The version of the policies for which this node has all its subscriptions. */
    public long adopted() {
        return hotCells.adopted();
    }

    private void tick() {
        traffic.roll();
        loads = traffic.loads(viewers.usersByCell());
        hotCells.tick(loads);
        fixes.forgetTheSilent();
    }
}
