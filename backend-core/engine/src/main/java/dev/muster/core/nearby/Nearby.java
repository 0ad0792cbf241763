package dev.muster.core.nearby;

import dev.muster.core.archive.Archive;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Loop;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.HotCells;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.nearby.cells.PolicyCoordinator;
import dev.muster.core.nearby.cells.PolicyStore;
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
            PositionStore positions, PolicyStore policies, RulesStore rules, HistoryStore history, Archive archive) {}

    private final Loop loop;
    private final Duration tick;
    private final CellTraffic traffic;
    private final SharingService sharingService;
    private final ViewerIndex viewers;
    private final LocationHistory history;
    private final LocationUpdates updates;
    private final HotCells hotCells;
    private final NearbyQuery query;
    private Map<String, CellLoad> loads = Map.of();

    public Nearby(
            Ports ports,
            People people,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.loop = loop;
        tick = Collections.min(List.of(LONGEST_TICK, membership.fleetLease().dividedBy(8)));
        traffic = new CellTraffic(telemetry, loop.clock());
        LocalPolicies localPolicies =
                new LocalPolicies(loop.clock(), membership.fleetLease().dividedBy(2));
        sharingService = new SharingService(ports.positions(), ports.rules(), bus, membership.clock(), settings);
        viewers = new ViewerIndex(
                ports.positions(),
                sharingService,
                localPolicies,
                traffic,
                people,
                membership,
                bus,
                loop,
                telemetry,
                settings);
        history = new LocationHistory(ports.history(), viewers, telemetry);
        updates = new LocationUpdates(
                viewers,
                sharingService,
                new PositionPublisher(localPolicies, traffic, bus, loop, telemetry, settings.grid()),
                history);
        PolicyCoordinator coordinator =
                new PolicyCoordinator(ports.policies(), ports.archive(), membership, loop, telemetry, settings);
        hotCells = new HotCells(ports.policies(), localPolicies, viewers, coordinator, membership, bus, loop);
        query = new NearbyQuery(
                ports.positions(), people.relations()::read, people.profiles()::read, loop, settings.radiusMeters());
    }

    public CompletableFuture<Void> start() {
        loop.every(tick, this::tick);
        loop.every(EXPIRE_HISTORY_EVERY, history::expire);
        return CompletableFuture.allOf(viewers.start(), hotCells.start());
    }

    public SharingService sharingService() {
        return sharingService;
    }

    public LocationUpdates updates() {
        return updates;
    }

    public ViewerIndex viewers() {
        return viewers;
    }

    public LocationHistory history() {
        return history;
    }

    public NearbyQuery query() {
        return query;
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
        traffic.advance();
        loads = traffic.loads(viewers.usersByCell());
        hotCells.tick(loads);
        updates.forgetTheSilent();
    }
}
