package dev.muster.core.nearby;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The viewer's side of nearby friends on one node. It belongs to the node's loop. */
public final class ViewerIndex {
    private static final int READ_AT_ONCE = 256;
    private static final int FOLLOWED_AT_ONCE = 50;

    /** One connection's share in its user's list. */
    public interface Registration {
        void close();
    }

    private final PositionStore positions;
    private final SharingService sharingService;
    private final RetryQueue ruleChecks;
    private final People people;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final NearbySettings settings;
    private final Grid grid;
    private final CellSubscriptions subscriptions;
    private final CellTraffic traffic;
    private final Telemetry telemetry;
    private final Map<UserId, ConnectedUser> connectedUsers = new Object2ObjectLinkedOpenHashMap<>();
    private final Set<Viewer> viewers = new LinkedHashSet<>();
    private final Map<UserId, SharingFriend> sharers = new LinkedHashMap<>();

    ViewerIndex(
            PositionStore positions,
            SharingService sharingService,
            LocalPolicies localPolicies,
            CellTraffic traffic,
            People people,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.positions = positions;
        this.sharingService = sharingService;
        ruleChecks = new RetryQueue(loop, telemetry);
        this.people = people;
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        this.settings = settings;
        grid = settings.grid();
        this.traffic = traffic;
        this.telemetry = telemetry;
        subscriptions = new CellSubscriptions(localPolicies, bus, telemetry, this::heardOfAnyone);
    }

    CompletableFuture<Void> start() {
        return bus.subscribe(PositionChannels.inbox(membership.self()), this::heardOfOwn);
    }

    public Registration open(UserId user, Consumer<NearbyUpdate> push) {
        ConnectedUser connected = connectedUsers.computeIfAbsent(user, id -> new ConnectedUser(this, id));
        connected.add(push);
        checkRules(connected.own());
        return () -> {
            if (connected.remove(push)) {
                connectedUsers.remove(user);
            }
        };
    }

    /** Checks the sharing rules of every user who is connected here. */
    public void restore() {
        connectedUsers.values().forEach(connected -> checkRules(connected.own()));
    }

    /** Reads every resident and every viewer's friends again. One that cannot be read goes on trying by itself. */
    public CompletableFuture<Void> reread() {
        List<TrackedUser> all = Stream.concat(
                        connectedUsers.values().stream().map(ConnectedUser::own),
                        sharers.values().stream().map(SharingFriend::tracked))
                .toList();
        return Futures.inBatches(
                all, READ_AT_ONCE, tracked -> tracked.read().exceptionally(triesAgainByItself -> null));
    }

    /** How many users with a position this node counts in each geohash cell. Each user is counted by one node. */
    Map<String, Long> usersByCell() {
        Map<String, Long> counts = new HashMap<>();
        for (Viewer viewer : viewers) {
            if (viewer.own().position() != null
                    && membership.self().equals(viewer.own().update().counter())) {
                counts.merge(viewer.own().geohash(), 1L, Long::sum);
            }
        }
        return counts;
    }

    /**
     * A failover can roll rules back to looser ones, at any time since the user was last here. A user who has no rules in
     * the live store costs the durable store nothing: theirs are loaded with their first position.
     */
    private void checkRules(TrackedUser own) {
        ruleChecks.add(() -> own.read()
                .thenCompose(read -> own.hasRules()
                        ? sharingService.restoreRules(own.update().user())
                        : Futures.done()));
    }

    /** Brings every subscription into line with the policies, a few viewers at a time. */
    public CompletableFuture<Void> follow() {
        return loop.on(subscriptions.follow())
                .thenCompose(cells -> Futures.inBatches(List.copyOf(viewers), FOLLOWED_AT_ONCE, viewer -> {
                    viewer.follow();
                    return loop.on(viewer.subscribed());
                }));
    }

    /** Tells a node that holds one of a user's devices of their move. This node needs no broker for that. */
    void tell(NodeId holder, PositionUpdate update) {
        if (holder.equals(membership.self())) {
            heardOfOwn(update);
        } else {
            bus.send(PositionChannels.inbox(holder), update);
        }
    }

    private void heardOfOwn(PositionUpdate update) {
        ConnectedUser connected = connectedUsers.get(update.user());
        if (connected != null) {
            connected.own().onUpdate(update);
        }
    }

    private void heardOfAnyone(PositionUpdate update) {
        Position position = update.position();
        traffic.count(CellTraffic.Flow.DELIVERIES, position == null ? null : grid.geohash(position), 1);
        SharingFriend sharer = sharers.get(update.user());
        if (sharer != null) {
            telemetry.count(Count.VIEWERS_CONCERNED, sharer.viewers());
            sharer.onUpdate(update);
        }
    }

    Viewer viewer(TrackedUser own, List<Consumer<NearbyUpdate>> connections) {
        Viewer viewer = new Viewer(this, own, connections);
        viewers.add(viewer);
        return viewer;
    }

    void forget(Viewer viewer) {
        viewers.remove(viewer);
    }

    SharingFriend sharer(UserId user) {
        return sharers.computeIfAbsent(user, id -> new SharingFriend(this, id));
    }

    void forget(SharingFriend sharer) {
        sharers.remove(sharer.user());
    }

    PositionStore positions() {
        return positions;
    }

    People people() {
        return people;
    }

    CellSubscriptions subscriptions() {
        return subscriptions;
    }

    CellTraffic traffic() {
        return traffic;
    }

    Grid grid() {
        return grid;
    }

    Loop loop() {
        return loop;
    }

    StoreTrust trust() {
        return membership.trust();
    }

    Clock clock() {
        return membership.clock();
    }

    NearbySettings settings() {
        return settings;
    }
}
