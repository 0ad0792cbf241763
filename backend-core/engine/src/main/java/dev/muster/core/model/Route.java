package dev.muster.core.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Where a device is connected. Written {@code name@incarnation/connection}.
 *
 * @param connection the time of {@code hello} in microseconds by the live store's clock, unique within the node
 */
public record Route(NodeId node, long connection) {
    /**
     * Stands for a stored route that cannot be parsed. It leads to no living node, and every real route outranks it.
     */
    public static final Route UNREADABLE = new Route(new NodeId("unknown", 0), 0);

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

    public Instant connectedAt() {
        return Instant.EPOCH.plus(connection, ChronoUnit.MICROS);
    }

    /** Whether this connection said hello after the other. Equal times are ordered by their text. */
    public boolean outranks(Route other) {
        return connection == other.connection
                ? toString().compareTo(other.toString()) > 0
                : connection > other.connection;
    }

    @Override
    public String toString() {
        return node + "/" + connection;
    }
}
