package dev.muster.core.nearby;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventSink;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.Position;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Nearby friends on one worker: the entry to this package, with {@link NodeCells}. A position goes one way:
 *
 * <ol>
 *   <li>{@link LocationUpdates} checks it, and puts it in the {@link PositionStore}.
 *   <li>{@link PositionPublisher} publishes it on its cell's channel, and to the nodes that hold its user's devices.
 *   <li>On a node that covers the cell, {@link FriendIndex} gives it to the user's {@link TrackedFriend}. On the user's
 *       own nodes, {@link ViewerIndex} gives it to their {@link ConnectedUser}.
 *   <li>Each {@link Viewer} whom it concerns updates its {@link NearbyList}, and pushes the difference.
 * </ol>
 */
@LoopConfined
public final class Nearby {

    /** What it needs of the live store and of the durable one. */
    public record Ports(
            PositionStore positions,
            PolicyStore policies,
            HeatStore heat,
            RulesStore rules,
            HistoryStore history,
            Archive archive,
            EventSink events) {}

    private final Loop loop;
    private final Duration tick;
    private final Fences fences;
    private final UnannouncedWrites positions;
    private final PositionPublisher publisher;
    private final CellTraffic traffic;
    private final SharingService sharing;
    private final ViewerIndex viewers;
    private final LocationHistory history;
    private final LocationUpdates updates;

    private final NearbyQuery query;
    private volatile Map<String, CellLoad> loads = Map.of();

    public Nearby(
            Ports ports,
            LocalPolicies policies,
            UserWorkers connected,
            People people,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.loop = loop;
        Clock clock = context.clock();
        positions = new UnannouncedWrites(ports.positions(), context.shards(), bus, loop, telemetry);
        tick = NodeCells.tickOf(context.fleetLease());
        fences = people.fences();
        traffic = new CellTraffic(telemetry, loop.clock());

        sharing = new SharingService(positions, ports.rules(), bus, clock, settings);
        history = new LocationHistory(
                ports.history(), ports.events(), positions, fences, settings.history(), clock, loop, telemetry);
        query = new NearbyQuery(
                positions, people.relations()::read, people.profiles()::read, loop, settings.radiusMeters());

        Grid grid = settings.grid();
        TrackedUser.Factory tracker =
                (user, onChange) -> new TrackedUser(user, onChange, positions, context, grid, loop, telemetry);

        viewers = new ViewerIndex(
                tracker,
                connected,
                onGapInCell -> new FriendIndex(
                        tracker, people.profiles(), policies, traffic, bus, telemetry, settings, onGapInCell),
                sharing,
                people.relations(),
                traffic,
                context,
                bus,
                loop,
                telemetry,
                settings);
        publisher = new PositionPublisher(
                policies, traffic, bus, context.self(), viewers::onOwnUpdate, loop, telemetry, grid);
        updates = new LocationUpdates(
                positions,
                sharing,
                publisher,
                history,
                settings.interval(),
                clock,
                context.scheduler(),
                loop,
                telemetry);
    }

    public CompletableFuture<Void> start() {
        loop.every(tick, this::tick);

        return CompletableFuture.allOf(viewers.start(), positions.listen(viewers::readAgain));
    }

    /** Publishes the positions that a cap is holding back, because the node is stopping. */
    public void stop() {
        publisher.sendHeld();
    }

    /** Replaces a user's sharing rules. */
    public CompletableFuture<Sharing> share(UserId user, SharingRequest request) {
        return fences.guard(List.of(user), () -> sharing.share(user, request));
    }

    /** Takes a position from one of the user's devices. Returns how long the device should wait before the next. */
    public CompletableFuture<Duration> locate(UserId user, LocationRequest request) {
        return updates.locate(user, request);
    }

    /** Pushes the user's list of nearby friends to one connection, and then its changes, until the result is run. */
    public Runnable open(UserId user, Consumer<NearbyUpdate> push) {
        return viewers.open(user, push);
    }

    /** Reads the user's list of nearby friends from the stores, nearest first. */
    public CompletableFuture<List<VisibleFriend>> list(UserId viewer) {
        return query.nearby(viewer);
    }

    /** As {@link #list}, except that it passes over each friend who cannot be read now, and says so. */
    public CompletableFuture<List<VisibleFriend>> listInPart(UserId viewer, Runnable onPassedOver) {
        return query.nearby(
                viewer,
                failure -> Futures.cause(failure) instanceof Unavailable
                        ? Futures.done().thenRun(onPassedOver)
                        : failedFuture(failure));
    }

    /** The part of this feature that may be used from any thread. */
    public SharingService sharingService() {
        return sharing;
    }

    public LocationHistory history() {
        return history;
    }

    /**
     * Checks the sharing rules of these of the connected users against the saved ones, after the live store may have lost
     * them.
     */
    public void restore(Predicate<UserId> users) {
        viewers.restore(users);
    }

    /** Reads these of the users whom this node follows again, in case a published position was lost. */
    public CompletableFuture<Void> reread(Predicate<UserId> users) {
        return viewers.reread(users);
    }

    /** By geohash, as of the last tick. It may be read from any thread. */
    Map<String, CellLoad> loads() {
        return loads;
    }

    Loop loop() {
        return loop;
    }

    CompletableFuture<Void> resubscribe() {
        return viewers.resubscribe();
    }

    List<Position> countedPositions() {
        return viewers.countedPositions();
    }

    private void tick() {
        traffic.advance();
        loads = traffic.loads(viewers.usersByCell());

        updates.dropExpired();
    }
}
