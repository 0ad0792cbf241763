package dev.muster.core.nearby;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Profile;
import dev.muster.core.people.WatchedCache;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A friend of some viewer on this node. It tracks that friend's position, and tells each of those viewers when it
 * changes.
 */
@LoopConfined
final class TrackedFriend {
    private final WatchedCache<Profile> profiles;
    private final CellSubscriptions subscriptions;
    private final Consumer<UserId> onUnwanted;
    private final UserId user;
    private final TrackedUser tracked;
    private final Set<Viewer> viewers = new LinkedHashSet<>(2);
    /** Loaded only once the friend has been seen with a position, which most friends never are. */
    private WatchedCache<Profile>.@Nullable Handle profile;

    /** How many of the viewers cover a cell under the {@code direct} policy, and so need this friend's own channel. */
    private int listeners;

    private CompletableFuture<Void> subscribed = Futures.done();

    TrackedFriend(
            UserId user,
            TrackedUser.Factory tracker,
            WatchedCache<Profile> profiles,
            CellSubscriptions subscriptions,
            Consumer<UserId> onUnwanted) {
        this.profiles = profiles;
        this.subscriptions = subscriptions;
        this.onUnwanted = onUnwanted;
        this.user = user;
        tracked = tracker.track(user, this::changed);
    }

    UserId user() {
        return user;
    }

    TrackedUser tracked() {
        return tracked;
    }

    /** Counts one viewer in or out of those who need this friend's own channel. */
    void listen(boolean wanted) {
        listeners += wanted ? 1 : -1;
        if (wanted && listeners == 1) {
            subscribed = subscriptions.subscribe(PositionChannels.ofUser(user), tracked::readSoon);
        } else if (listeners == 0) {
            subscriptions.unsubscribe(PositionChannels.ofUser(user));
        }
    }

    CompletableFuture<Void> subscribed() {
        return subscribed;
    }

    int viewers() {
        return viewers.size();
    }

    void onUpdate(PositionUpdate update) {
        tracked.onUpdate(update);
        if (tracked.position() != null && tracked.sharing() == null) {
            tracked.readSoon();
        }
    }

    void add(Viewer viewer) {
        viewers.add(viewer);
    }

    void remove(Viewer viewer) {
        viewers.remove(viewer);
        if (viewers.isEmpty()) {
            tracked.close();
            if (profile != null) {
                profile.release();
            }
            onUnwanted.accept(user);
        }
    }

    /**
     * Whether their rules or profile are still loading. Until they are known, nothing about the position may be sent.
     */
    boolean isBeingRead() {
        return tracked.position() != null
                && ((tracked.sharing() == null && !tracked.isUnreadable()) || (profile != null && profile.isLoading()));
    }

    Optional<VisibleFriend> seenBy(UserId viewer, Position from, double radiusMeters) {
        Position position = tracked.position();
        Sharing sharing = tracked.sharing();
        Profile known = profile == null ? null : profile.value();
        if (position == null || sharing == null || known == null || known.invisible()) {
            return Optional.empty();
        }
        return VisibleFriend.of(user, position, sharing.precisionFor(viewer), from, radiusMeters);
    }

    private void changed() {
        if (profile == null && tracked.position() != null) {
            profile = profiles.hold(user, this::changed);
        }
        viewers.forEach(viewer -> viewer.reconsider(this));
    }
}
