package dev.muster.core.nearby;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A user who is connected to this node. Most never send a position, so they get a {@link Viewer} only with their first.
 */
@LoopConfined
final class ConnectedUser {
    private final Function<ConnectedUser, Viewer> newViewer;
    private final TrackedUser own;
    private final List<Consumer<NearbyUpdate>> connections = new ArrayList<>(1);
    private @Nullable Viewer viewer;

    ConnectedUser(UserId user, TrackedUser.Factory tracker, Function<ConnectedUser, Viewer> newViewer) {
        this.newViewer = newViewer;
        own = tracker.track(user, this::moved);
    }

    TrackedUser own() {
        return own;
    }

    List<Consumer<NearbyUpdate>> connections() {
        return connections;
    }

    void add(Consumer<NearbyUpdate> connection) {
        if (viewer != null) {
            viewer.sendWholeListTo(connection);
        }
        connections.add(connection);
    }

    /** True if that was the last connection. */
    boolean remove(Consumer<NearbyUpdate> connection) {
        connections.remove(connection);
        if (connections.isEmpty()) {
            own.close();
            if (viewer != null) {
                viewer.stop();
            }
        }
        return connections.isEmpty();
    }

    private void moved() {
        Position position = own.position();
        if (viewer == null && position != null) {
            viewer = newViewer.apply(this);
        }
        if (viewer != null && position != null) {
            viewer.moveTo(position, own.geohash());
        } else if (viewer != null) {
            viewer.stop();
        }
    }
}
