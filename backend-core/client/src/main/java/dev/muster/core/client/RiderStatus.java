package dev.muster.core.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rider's status. A rider who has never pinged is offline, and the nullable fields are null. */
public record RiderStatus(
        String rider,
        boolean online,
        @Nullable Instant lastPingAt,
        @Nullable Instant onlineUntil,
        @Nullable Location location) {
    /**
     * Where they last were.
     *
     * @param coordinates the longitude and then the latitude, as in GeoJSON
     * @param h3 the H3 cell at resolution 9
     */
    public record Location(List<Double> coordinates, String h3) {}
}
