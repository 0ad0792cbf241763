package dev.muster.core.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rider's status. A rider who has never pinged is offline, and the nullable fields are null.
 *
 * @param online true for a busy rider too
 * @param status online, busy or offline. Null from a node of the first release
 * @param positionAt when {@code location} was taken
 * @param accuracy of {@code location}, in metres, if the phone gave it
 * @param zones those that they have entered and not left
 */
public record RiderStatus(
        String rider,
        boolean online,
        @Nullable Instant lastPingAt,
        @Nullable Instant onlineUntil,
        @Nullable Location location,
        @Nullable String status,
        @Nullable Instant positionAt,
        @Nullable Double accuracy,
        List<String> tags,
        List<String> zones) {
    /** A node leaves out a list that is empty. */
    public RiderStatus {
        tags = tags == null ? List.of() : List.copyOf(tags);
        zones = zones == null ? List.of() : List.copyOf(zones);
    }

    /** With only what the first release gives. */
    public RiderStatus(
            String rider,
            boolean online,
            @Nullable Instant lastPingAt,
            @Nullable Instant onlineUntil,
            @Nullable Location location) {
        this(rider, online, lastPingAt, onlineUntil, location, null, null, null, List.of(), List.of());
    }

    /**
     * Where they last were.
     *
     * @param coordinates the longitude and then the latitude, as in GeoJSON
     * @param h3 the H3 cell at resolution 9
     */
    public record Location(List<Double> coordinates, String h3) {}
}
