package dev.muster.core.model;

import java.util.Optional;

/**
 * Where a device is connected. Written {@code name@incarnation/connection}.
 *
 * @param connection the time of {@code hello} in microseconds by the live store's clock, unique within the node
 */
public record Route(NodeId node, long connection) {
    /** Reads what {@link #toString} wrote; anything else gives nothing. */
    public static Optional<Route> parse(String text) {
        int slash = text.lastIndexOf('/');
        try {
            long connection = Long.parseLong(text.substring(slash + 1));
            return NodeId.parse(text.substring(0, Math.max(slash, 0))).map(node -> new Route(node, connection));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return node + "/" + connection;
    }
}
