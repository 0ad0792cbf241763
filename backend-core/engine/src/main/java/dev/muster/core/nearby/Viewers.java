package dev.muster.core.nearby;

import dev.muster.core.bus.Post;
import dev.muster.core.fleet.Certainty;
import dev.muster.core.fleet.Membership;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Backlog;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.Routing;
import dev.muster.core.nearby.cells.Traffic;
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
public final class Viewers {
    private static final int READ_AT_ONCE = 256;
    private static final int FOLLOWED_AT_ONCE = 50;

    /** One connection's share in its user's list. */
    public interface View {
        void close();
    }

    private final Positions positions;
    private final Locations locations;
    private final Backlog ruleChecks;
    private final People people;
    private final Membership membership;
    private final Post post;
    private final Loop loop;
    private final NearbySettings settings;
    private final Grid grid;
    private final Subscriptions subscriptions;
    private final Traffic traffic;
    private final Telemetry telemetry;
    private final Map<UserId, Resident> residents = new Object2ObjectLinkedOpenHashMap<>();
    private final Set<Viewer> viewers = new LinkedHashSet<>();
    private final Map<UserId, Sharer> sharers = new LinkedHashMap<>();

    Viewers(
            Positions positions,
            Locations locations,
            Routing routing,
            Traffic traffic,
            People people,
            Membership membership,
            Post post,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.positions = positions;
        this.locations = locations;
        ruleChecks = new Backlog(loop, telemetry);
        this.people = people;
        this.membership = membership;
        this.post = post;
        this.loop = loop;
        this.settings = settings;
        grid = settings.grid();
        this.traffic = traffic;
        this.telemetry = telemetry;
        subscriptions = new Subscriptions(routing, post, telemetry, this::heardOfAnyone);
    }

    CompletableFuture<Void> start() {
        return post.subscribe(Channels.inbox(membership.self()), this::heardOfOwn);
    }

    public View open(UserId user, Consumer<NearbyUpdate> push) {
        Resident resident = residents.computeIfAbsent(user, id -> new Resident(this, id));
        resident.add(push);
        checkRules(resident.own());
        return () -> {
            if (resident.remove(push)) {
                residents.remove(user);
            }
        };
    }

    /** Checks the sharing rules of every user who is connected here. */
    public void restore() {
        residents.values().forEach(resident -> checkRules(resident.own()));
    }

    /** Reads every resident and every viewer's friends again. One that cannot be read goes on trying by itself. */
    public CompletableFuture<Void> reread() {
        List<Tracked> all = Stream.concat(
                        residents.values().stream().map(Resident::own),
                        sharers.values().stream().map(Sharer::tracked))
                .toList();
        return Futures.inBatches(
                all, READ_AT_ONCE, tracked -> tracked.read().exceptionally(triesAgainByItself -> null));
    }

    /** How many users with a position this node counts in each geohash cell. Each user is counted by one node. */
    Map<String, Long> usersByCell() {
        Map<String, Long> counts = new HashMap<>();
        for (Viewer viewer : viewers) {
            if (viewer.own().position() != null
                    && membership.self().equals(viewer.own().move().counter())) {
                counts.merge(viewer.own().geohash(), 1L, Long::sum);
            }
        }
        return counts;
    }

    /**
     * A failover can roll rules back to looser ones, at any time since the user was last here. A user who has no rules in
     * the live store costs the durable store nothing: theirs are loaded with their first position.
     */
    private void checkRules(Tracked own) {
        ruleChecks.add(() -> own.read()
                .thenCompose(read ->
                        own.hasRules() ? locations.restoreRules(own.move().user()) : Futures.done()));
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
    void tell(NodeId holder, Move move) {
        if (holder.equals(membership.self())) {
            heardOfOwn(move);
        } else {
            post.send(Channels.inbox(holder), move);
        }
    }

    private void heardOfOwn(Move move) {
        Resident resident = residents.get(move.user());
        if (resident != null) {
            resident.own().heard(move);
        }
    }

    private void heardOfAnyone(Move move) {
        Position position = move.position();
        traffic.count(Traffic.Flow.DELIVERIES, position == null ? null : grid.geohash(position), 1);
        Sharer sharer = sharers.get(move.user());
        if (sharer != null) {
            telemetry.count(Count.VIEWERS_CONCERNED, sharer.viewers());
            sharer.heard(move);
        }
    }

    Viewer viewer(Tracked own, List<Consumer<NearbyUpdate>> connections) {
        Viewer viewer = new Viewer(this, own, connections);
        viewers.add(viewer);
        return viewer;
    }

    void forget(Viewer viewer) {
        viewers.remove(viewer);
    }

    Sharer sharer(UserId user) {
        return sharers.computeIfAbsent(user, id -> new Sharer(this, id));
    }

    void forget(Sharer sharer) {
        sharers.remove(sharer.user());
    }

    Positions positions() {
        return positions;
    }

    People people() {
        return people;
    }

    Subscriptions subscriptions() {
        return subscriptions;
    }

    Traffic traffic() {
        return traffic;
    }

    Grid grid() {
        return grid;
    }

    Loop loop() {
        return loop;
    }

    Certainty certainty() {
        return membership.certainty();
    }

    Clock clock() {
        return membership.clock();
    }

    NearbySettings settings() {
        return settings;
    }
}
