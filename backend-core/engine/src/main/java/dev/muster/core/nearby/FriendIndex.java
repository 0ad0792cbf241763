package dev.muster.core.nearby;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.people.Profile;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The friends of this worker's viewers, by user. A position that arrives on a cell's or a user's channel starts here. */
@LoopConfined
final class FriendIndex {
    private final TrackedUser.Factory tracker;
    private final WatchedCache<Profile> profiles;
    private final CellTraffic traffic;
    private final Telemetry telemetry;
    private final Grid grid;
    private final CellSubscriptions subscriptions;
    private final Map<UserId, TrackedFriend> byUser = new LinkedHashMap<>();
    private final Consumer<UserId> onUnwanted = byUser::remove;

    FriendIndex(
            TrackedUser.Factory tracker,
            WatchedCache<Profile> profiles,
            LocalPolicies policies,
            CellTraffic traffic,
            TypedBus bus,
            Telemetry telemetry,
            NearbySettings settings,
            Consumer<String> onGapInCell) {
        this.tracker = tracker;
        this.profiles = profiles;
        this.traffic = traffic;
        this.telemetry = telemetry;
        grid = settings.grid();
        subscriptions = new CellSubscriptions(policies, bus, telemetry, this::onUpdate, onGapInCell);
    }

    /** The subscriptions whose messages arrive here. */
    CellSubscriptions subscriptions() {
        return subscriptions;
    }

    /** The entry stays until its last viewer has left it. */
    TrackedFriend of(UserId user) {
        return byUser.computeIfAbsent(user, id -> new TrackedFriend(id, tracker, profiles, subscriptions, onUnwanted));
    }

    Stream<TrackedUser> tracked() {
        return byUser.values().stream().map(TrackedFriend::tracked);
    }

    Optional<TrackedUser> tracked(UserId user) {
        return Optional.ofNullable(byUser.get(user)).map(TrackedFriend::tracked);
    }

    private void onUpdate(PositionUpdate update, boolean counts) {
        Position position = update.position();
        if (counts) {
            traffic.count(CellTraffic.Flow.DELIVERIES, position == null ? null : grid.geohash(position), 1);
        }
        TrackedFriend friend = byUser.get(update.user());
        if (friend != null) {
            telemetry.count(Count.VIEWERS_CONCERNED, friend.viewers());
            friend.onUpdate(update);
        }
    }
}
