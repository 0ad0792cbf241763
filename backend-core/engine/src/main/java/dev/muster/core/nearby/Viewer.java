package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Distance;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.telemetry.FailureCounter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ConnectedUser}'s view of their nearby friends. While the user has a position, it subscribes to the cells
 * around it (their <b>cover</b>) and is registered with each {@link TrackedFriend}. On entering a cell or gaining a
 * friend it <b>pulls</b>: it reads every friend's position from the store, since it missed what was published before.
 */
@LoopConfined
final class Viewer {

    private final Function<UserId, TrackedFriend> friendOf;
    private final CellSubscriptions subscriptions;
    private final WatchedCache<Relations> relationsCache;
    private final CellTraffic traffic;
    private final NearbySettings settings;
    private final Scheduler scheduler;
    private final Loop loop;
    private final FailureCounter failedReads;
    private final UserId user;

    private final List<Consumer<NearbyUpdate>> connections;
    private final Map<UserId, TrackedFriend> friends = new LinkedHashMap<>();
    private final NearbyList list = new NearbyList();
    private final Withheld withheld = new Withheld();
    private final SingleFlight<Void> pull;
    private WatchedCache<Relations>.@Nullable Handle relations;
    private @Nullable Position position;
    private String geohash = "";
    /** The position for which the cover was last computed. */
    private @Nullable Position anchor;
    /** Each cell of the cover, with the number of the first pull that began after the cell was entered. */
    private final Map<String, Long> cover = new LinkedHashMap<>();
    /**
     * Friends whose position has not been pulled yet. What is known of them may be out of date, so they are not shown.
     */
    private final Set<TrackedFriend> unread = new HashSet<>();

    /**
     * Whether the cover has a cell under the {@code direct} policy. If so, it subscribes to each friend's own channel.
     */
    private boolean direct;

    private long pullsBegun;
    private long pullsDone;

    Viewer(
            UserId user,
            List<Consumer<NearbyUpdate>> connections,
            Function<UserId, TrackedFriend> friendOf,
            CellSubscriptions subscriptions,
            WatchedCache<Relations> relationsCache,
            CellTraffic traffic,
            NearbySettings settings,
            Scheduler scheduler,
            Loop loop,
            FailureCounter failedReads) {
        this.friendOf = friendOf;
        this.subscriptions = subscriptions;
        this.relationsCache = relationsCache;
        this.traffic = traffic;
        this.settings = settings;
        this.scheduler = scheduler;
        this.loop = loop;
        this.failedReads = failedReads;

        this.connections = connections;
        this.user = user;
        pull = new SingleFlight<>(loop, this::pull);
    }

    /** Gives the whole list to a connection that is about to join. */
    void sendWholeListTo(Consumer<NearbyUpdate> connection) {
        push();
        list.only(this::isWaitingFor).friends().forEach(near -> withheld.add(connection, near.user()));
        catchUp(connection, friend -> !isWaitingFor(friend));
    }

    private void catchUp(Consumer<NearbyUpdate> connection, Predicate<UserId> about) {
        NearbyUpdate part = list.only(about);
        if (!part.isEmpty()) {
            traffic.count(CellTraffic.Flow.PUSHES, null, 1);
            connection.accept(part);
        }
    }

    void reconsider(TrackedFriend friend) {
        if (position == null || isWaitingFor(friend)) {
            return;
        }
        set(
                friend.user(),
                isCurrent(friend) ? friend.seenBy(user, position, settings.radiusMeters()) : Optional.empty());
    }

    /** Whether something that decides if the friend may be shown is still loading. Meanwhile nothing is sent about them. */
    private boolean isWaitingFor(TrackedFriend friend) {
        return relations == null
                || (friend.tracked().position() != null && relations.isLoading())
                || friend.isBeingRead();
    }

    private boolean isWaitingFor(UserId friend) {
        TrackedFriend tracked = friends.get(friend);
        return tracked == null || isWaitingFor(tracked);
    }

    /**
     * Whether what is known of the friend is up to date. Until their cell has been pulled, and while they cannot be read,
     * that holds only for one who was in range already: the node has heard all their updates.
     */
    private boolean isCurrent(TrackedFriend friend) {
        Long firstPull = cover.get(friend.tracked().cell());
        return firstPull != null
                && !unread.contains(friend)
                && ((firstPull <= pullsDone && !friend.tracked().isUnreadable()) || list.isInRange(friend.user()));
    }

    /** Subscribes to the friends' own channels, or unsubscribes, as the policies of the cover's cells now require. */
    void applyPolicies() {
        if (cover.keySet().stream().anyMatch(subscriptions::isDirect) != direct) {
            direct = !direct;
            friends.values().forEach(friend -> friend.listen(direct));
        }
    }

    /** Completes when the broker has every subscription that this viewer needs. */
    CompletableFuture<Void> subscribed() {
        return Futures.every(Stream.concat(
                        cover.keySet().stream().map(subscriptions::subscribed),
                        friends.values().stream().map(TrackedFriend::subscribed))
                .filter(subscription -> !subscription.isDone())
                .toList());
    }

    /** The friends whose updates it would have missed, if it covers any of these cells. */
    Stream<TrackedUser> friendsIfCovering(Set<String> cells) {
        return cover.keySet().stream().anyMatch(cells::contains)
                ? friends.values().stream().map(TrackedFriend::tracked)
                : Stream.empty();
    }

    void moveTo(Position now, String itsGeohash) {
        if (!now.equals(position)) {
            position = now;
            geohash = itsGeohash;
            if (relations == null) {
                relations = relationsCache.hold(user, this::friendsChanged);
                friendsChanged();
            }
            if (anchor == null || Distance.meters(anchor, now) >= NearbySettings.HYSTERESIS_METERS) {
                anchor = now;
                cover(settings.grid().cover(now, settings.radiusMeters() + NearbySettings.HYSTERESIS_METERS));
            }
            friends.values().forEach(this::reconsider);
        }
    }

    void stop() {
        if (relations != null) {
            relations.release();
        }
        relations = null;
        position = null;
        anchor = null;
        cover(Set.of());
        List.copyOf(friends.keySet()).forEach(this::drop);
    }

    /** Replaces the cover, changing only the subscriptions that differ. */
    private void cover(Set<String> cells) {
        boolean entered = false;
        for (String cell : cells) {
            if (cover.putIfAbsent(cell, pullsBegun + 1) == null) {
                subscriptions.join(cell);
                entered = true;
            }
        }
        for (String cell : List.copyOf(cover.keySet())) {
            if (!cells.contains(cell)) {
                cover.remove(cell);
                subscriptions.leave(cell);
            }
        }
        applyPolicies();
        if (entered) {
            pull.request();
        }
    }

    /** If the list cannot be read, nobody is shown. */
    private void friendsChanged() {
        if (relations == null || relations.isLoading()) {
            return;
        }
        Relations known = relations.value();
        Set<UserId> wanted = known == null ? Set.of() : known.unblockedFriends();
        List.copyOf(friends.keySet()).stream()
                .filter(friend -> !wanted.contains(friend))
                .forEach(this::drop);
        boolean anyNew = false;
        for (UserId friend : wanted) {
            if (!friends.containsKey(friend)) {
                TrackedFriend sharingFriend = friendOf.apply(friend);
                friends.put(friend, sharingFriend);
                sharingFriend.add(this);
                if (direct) {
                    sharingFriend.listen(true);
                }
                unread.add(sharingFriend);
                anyNew = true;
            }
        }
        friends.values().forEach(this::reconsider);
        if (anyNew) {
            pull.request();
        }
    }

    /**
     * Reads where the friends are. It waits for the subscriptions first, so that no update is missed between the two.
     */
    private CompletableFuture<Void> pull() {
        long number = ++pullsBegun;
        return loop.on(subscribed())
                .thenCompose(subscribed -> scheduler.inTurns(
                        friends.values(),
                        TrackedFriend::user,
                        friend -> failedReads.tolerate(friend.tracked().read()).thenRun(() -> unread.remove(friend))))
                .thenRun(() -> {
                    pullsDone = number;
                    friends.values().forEach(this::reconsider);
                });
    }

    private void drop(UserId friend) {
        TrackedFriend sharingFriend = requireNonNull(friends.remove(friend));
        unread.remove(sharingFriend);
        if (direct) {
            sharingFriend.listen(false);
        }
        sharingFriend.remove(this);
        set(friend, Optional.empty());
    }

    private void set(UserId friend, Optional<VisibleFriend> near) {
        if (list.set(friend, near) || withheld.contains(friend)) {
            loop.execute(this::push);
        }
    }

    private void push() {
        NearbyUpdate update = list.takeChanges();
        if (!update.isEmpty()) {
            traffic.count(CellTraffic.Flow.PUSHES, position == null ? null : geohash, connections.size());
            List.copyOf(connections).forEach(connection -> connection.accept(update));
        }
        withheld.release(update, this::isWaitingFor, (connection, staying) -> {
            if (connections.contains(connection)) {
                catchUp(connection, staying::contains);
            }
        });
    }
}
