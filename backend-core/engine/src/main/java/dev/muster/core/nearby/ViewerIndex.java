package dev.muster.core.nearby;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.HotCells;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The users who are connected to this node, each with their own position and, once they have one, their {@link Viewer}.
 */
@LoopConfined
final class ViewerIndex implements HotCells.Subscriber {
    private static final int READ_AT_ONCE = 256;
    private static final int FOLLOWED_AT_ONCE = 50;

    private final TrackedUser.Factory tracker;
    private final FriendIndex friends;
    private final SharingService sharing;
    private final WatchedCache<Relations> relations;
    private final CellTraffic traffic;
    private final NodeId self;
    private final TypedBus bus;
    private final Loop loop;
    private final NearbySettings settings;
    private final FailureCounter failedReads;
    private final RetryQueue ruleChecks;
    private final Map<UserId, ConnectedUser> connected = new Object2ObjectLinkedOpenHashMap<>();
    private final Map<ConnectedUser, Viewer> viewers = new LinkedHashMap<>();
    private final Function<ConnectedUser, Viewer> newViewer = this::newViewer;

    ViewerIndex(
            TrackedUser.Factory tracker,
            FriendIndex friends,
            SharingService sharing,
            WatchedCache<Relations> relations,
            CellTraffic traffic,
            NodeId self,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.tracker = tracker;
        this.friends = friends;
        this.sharing = sharing;
        this.relations = relations;
        this.traffic = traffic;
        this.self = self;
        this.bus = bus;
        this.loop = loop;
        this.settings = settings;
        failedReads = telemetry.failures(BackgroundWork.POSITION_READ);
        ruleChecks = new RetryQueue(loop, telemetry);
    }

    CompletableFuture<Void> start() {
        return bus.subscribe(PositionChannels.inbox(self), this::onOwnUpdate);
    }

    /** Adds a connection of the user. Returns what removes it. */
    Runnable open(UserId id, Consumer<NearbyUpdate> push) {
        ConnectedUser user = connected.computeIfAbsent(id, first -> new ConnectedUser(id, tracker, newViewer));
        user.add(push);
        checkRules(user.own());
        return () -> {
            if (user.remove(push)) {
                connected.remove(id);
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

    void restore() {
        connected.values().forEach(user -> checkRules(user.own()));
    }

    /**
     * Reads every connected user and every viewer's friends again. One that cannot be read goes on trying by itself.
     */
    @Override
    public CompletableFuture<Void> reread() {
        List<TrackedUser> all = Stream.concat(connected.values().stream().map(ConnectedUser::own), friends.tracked())
                .toList();
        return Futures.inBatches(all, READ_AT_ONCE, tracked -> failedReads.tolerate(tracked.read()));
    }

    @Override
    public CompletableFuture<Void> resubscribe() {
        return loop.on(friends.subscriptions().applyPolicies())
                .thenCompose(cells -> Futures.inBatches(List.copyOf(viewers.values()), FOLLOWED_AT_ONCE, viewer -> {
                    viewer.applyPolicies();
                    return loop.on(viewer.subscribed());
                }));
    }

    /** How many users with a position this node counts in each geohash cell. Each user is counted by one node. */
    Map<String, Long> usersByCell() {
        Map<String, Long> counts = new HashMap<>();
        for (ConnectedUser user : viewers.keySet()) {
            if (user.own().position() != null && self.equals(user.own().update().counter())) {
                counts.merge(user.own().geohash(), 1L, Long::sum);
            }
        }
        return counts;
    }

    /**
     * A failover may have rolled the user's rules back to looser ones, at any time since they were last connected. A
     * user with no rules in the live store is skipped, to spare the durable store: theirs are loaded with their first
     * position.
     */
    private void checkRules(TrackedUser own) {
        ruleChecks.add(() -> own.read()
                .thenCompose(read ->
                        own.hasRules() ? sharing.restoreRules(own.update().user()) : Futures.done()));
    }

    private Viewer newViewer(ConnectedUser user) {
        Viewer viewer = new Viewer(
                user.own().update().user(),
                user.connections(),
                friends::of,
                friends.subscriptions(),
                relations,
                traffic,
                settings,
                loop,
                failedReads);
        viewers.put(user, viewer);
        return viewer;
    }
}
