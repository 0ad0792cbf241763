package dev.muster.core.nearby;

import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A user who is connected to this node. Most never send a position, so they get a {@link Viewer} only with their first.
 * It belongs to the node's loop.
 */
final class ConnectedUser {
    private final ViewerIndex node;
    private final TrackedUser own;
    private final List<Consumer<NearbyUpdate>> connections = new ArrayList<>(1);
    private @Nullable Viewer viewer;

    ConnectedUser(ViewerIndex node, UserId user) {
        this.node = node;
        own = new TrackedUser(node, user, this::moved);
    }

    TrackedUser own() {
        return own;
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
                node.forget(viewer);
            }
        }
        return connections.isEmpty();
    }

    private void moved() {
        if (viewer == null && own.position() != null) {
            viewer = node.viewer(own, connections);
        }
        if (viewer != null) {
            viewer.moved();
        }
    }
}
