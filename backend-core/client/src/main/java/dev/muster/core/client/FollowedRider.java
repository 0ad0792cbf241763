package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A rider whom a socket follows. The position is null while they are offline, and until their phone has given one.
 *
 * @param positionAt when the position was taken, which may be long before {@code lastPingAt}
 * @param accuracy of the position, in metres, if the phone gave it
 */
public record FollowedRider(
        String rider,
        boolean online,
        @Nullable Double latitude,
        @Nullable Double longitude,
        @Nullable Instant lastPingAt,
        @Nullable Instant positionAt,
        @Nullable Double accuracy) {}
