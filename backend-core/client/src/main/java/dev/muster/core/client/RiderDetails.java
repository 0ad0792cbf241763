package dev.muster.core.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rider as dispatch sees one. The nullable fields are null until they have pinged, or have given a position.
 *
 * @param status online, busy or offline
 * @param positionAt when {@code location} was taken
 * @param accuracy of {@code location}, in metres, if the phone gave it
 * @param zones those that they have entered and not left
 */
public record RiderDetails(
        String rider,
        String status,
        @Nullable Instant lastPingAt,
        RiderStatus.@Nullable Location location,
        @Nullable Instant positionAt,
        @Nullable Double accuracy,
        List<String> tags,
        List<String> zones) {
    /** A node leaves out a list that is empty. */
    public RiderDetails {
        tags = tags == null ? List.of() : List.copyOf(tags);
        zones = zones == null ? List.of() : List.copyOf(zones);
    }
}
