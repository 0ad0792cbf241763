package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A rider whom dispatch offers, and how far they are from the point that was asked about.
 *
 * @param positionAt when the position was taken, which may be long before {@code lastPingAt}
 * @param accuracy of the position, in metres, if the phone gave it
 */
public record FreeRider(
        String rider,
        long meters,
        double latitude,
        double longitude,
        Instant lastPingAt,
        Instant positionAt,
        @Nullable Double accuracy) {}
