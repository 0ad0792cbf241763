package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A free rider, and how far they are from the point that was asked about.
 *
 * @param positionAt when the position was taken. Null from a node of the first release
 * @param accuracy of the position, in metres, if the phone gave it
 */
public record NearbyRider(
        String rider,
        long meters,
        double latitude,
        double longitude,
        Instant lastPingAt,
        @Nullable Instant positionAt,
        @Nullable Double accuracy) {
    /** Without the position's age and accuracy. */
    public NearbyRider(String rider, long meters, double latitude, double longitude, Instant lastPingAt) {
        this(rider, meters, latitude, longitude, lastPingAt, null, null);
    }
}
