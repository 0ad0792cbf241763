package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The users who are connected to this worker, each with their own position and, once they have one, their {@link Viewer}.
 */
@LoopConfined
final class ViewerIndex {

    private static final int FOLLOWED_AT_ONCE = 50;

    private final TrackedUser.Factory tracker;
    private final UserWorkers workers;
    private final FriendIndex friends;
    private final SharingService sharing;
    private final WatchedCache<Relations> relations;
    private final CellTraffic traffic;
    private final NodeId self;
    private final Scheduler scheduler;
    private final TypedBus bus;
    private final Loop loop;
    private final NearbySettings settings;
    private final FailureCounter failedReads;
    private final ShardQueues ruleChecks;
    private final SingleFlight<Void> rereadCells;
    private final Set<String> cellsWithAGap = new HashSet<>();
    private final Map<UserId, ConnectedUser> connected = new Object2ObjectLinkedOpenHashMap<>();
    private final Map<ConnectedUser, Viewer> viewers = new LinkedHashMap<>();
    private final Function<ConnectedUser, Viewer> newViewer = this::newViewer;

    ViewerIndex(
            TrackedUser.Factory tracker,
            UserWorkers workers,
            Function<Consumer<String>, FriendIndex> newFriendIndex,
            SharingService sharing,
            WatchedCache<Relations> relations,
            CellTraffic traffic,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.tracker = tracker;
        this.workers = workers;

        this.sharing = sharing;
        this.relations = relations;
        this.traffic = traffic;
        self = context.self();
        scheduler = context.scheduler();
        this.bus = bus;
        this.loop = loop;
        this.settings = settings;
        failedReads = telemetry.failures(BackgroundWork.POSITION_READ);
        ruleChecks = new ShardQueues(context.shards(), loop, telemetry);
        rereadCells = new SingleFlight<>(loop, this::rereadCells);
        friends = newFriendIndex.apply(cell -> {
            cellsWithAGap.add(cell);
            rereadCells.request();
        });
    }

    CompletableFuture<Void> start() {
        return bus.subscribeWhere(
                PositionChannels.inbox(self),
                update -> workers.mayHold(update.user()),
                this::onOwnUpdate,
                new SingleFlight<>(loop, () -> read(own()))::request);
    }

    /** Adds a connection of the user. Returns what removes it. */
    Runnable open(UserId id, Consumer<NearbyUpdate> push) {
        ConnectedUser user = connected.computeIfAbsent(id, first -> new ConnectedUser(id, tracker, newViewer));
        workers.add(id);
        user.add(push);
        checkRules(user.own());
        return () -> {
            if (user.remove(push)) {
                connected.remove(id);
                workers.remove(id);
                viewers.remove(user);
            }
        };
    }

    /** A new position of a user who has a device on this node. */
    void onOwnUpdate(PositionUpdate update) {
        ConnectedUser user = connected.get(update.user());
        if (user != null) {
            user.own().onUpdate(update);
        }
    }

    void readAgain(UserId user) {
        Stream.concat(Stream.ofNullable(connected.get(user)).map(ConnectedUser::own), friends.tracked(user).stream())
                .forEach(TrackedUser::readSoon);
    }

    void restore(Predicate<UserId> users) {
        own().filter(own -> users.test(own.user())).toList().forEach(this::checkRules);
    }

    /** Reads these of the connected users and of the viewers' friends again. */
    CompletableFuture<Void> reread(Predicate<UserId> users) {
        return read(Stream.concat(own(), friends.tracked()).filter(tracked -> users.test(tracked.user())));
    }

    /** Moves every subscription to the channels that the policies now give it. */
    CompletableFuture<Void> resubscribe() {
        return loop.on(friends.subscriptions().applyPolicies())
                .thenCompose(cells -> Futures.inBatches(List.copyOf(viewers.values()), FOLLOWED_AT_ONCE, viewer -> {
                    viewer.applyPolicies();
                    return loop.on(viewer.subscribed());
                }));
    }

    /** How many users with a position this worker counts in each geohash cell. Each user is counted by one worker of one node. */
    Map<String, Long> usersByCell() {
        Map<String, Long> counts = new HashMap<>();
        counted().forEach(user -> counts.merge(user.geohash(), 1L, Long::sum));
        return counts;
    }

    /** Where those same users are. */
    List<Position> countedPositions() {
        return counted().map(user -> requireNonNull(user.position())).toList();
    }

    private Stream<TrackedUser> counted() {
        return viewers.keySet().stream()
                .map(ConnectedUser::own)
                .filter(user -> user.position() != null
                        && self.equals(user.update().counter())
                        && workers.isFirstToHold(user.user()));
    }

    /**
     * A failover may have rolled the user's rules back to looser ones, at any time since they were last connected. A
     * user with no rules in the live store is skipped, to spare the durable store: theirs are loaded with their first
     * position.
     */
    private void checkRules(TrackedUser own) {
        ruleChecks
                .of(own.user())
                .add(() -> own.read()
                        .thenCompose(read -> own.hasRules() ? sharing.restoreRules(own.user()) : Futures.done()));
    }

    private Stream<TrackedUser> own() {
        return connected.values().stream().map(ConnectedUser::own);
    }

    private CompletableFuture<Void> rereadCells() {
        Set<String> cells = Set.copyOf(cellsWithAGap);
        cellsWithAGap.clear();
        return read(viewers.values().stream()
                .flatMap(viewer -> viewer.friendsIfCovering(cells))
                .distinct());
    }

    /** One that cannot be read goes on trying by itself. */
    private CompletableFuture<Void> read(Stream<TrackedUser> users) {
        return scheduler.inBackground(
                users.toList(), TrackedUser::user, tracked -> failedReads.tolerate(tracked.read()));
    }

    private Viewer newViewer(ConnectedUser user) {
        Viewer viewer = new Viewer(
                user.own().user(),
                user.connections(),
                friends::of,
                friends.subscriptions(),
                relations,
                traffic,
                settings,
                scheduler,
                loop,
                failedReads);
        viewers.put(user, viewer);
        return viewer;
    }
}
