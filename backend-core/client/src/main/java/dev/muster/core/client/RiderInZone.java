package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An online rider whose position is in a zone. {@code status} is online or busy. */
public record RiderInZone(
        String rider,
        String status,
        double latitude,
        double longitude,
        Instant lastPingAt,
        Instant positionAt,
        @Nullable Double accuracy) {}
