package dev.muster.core.client;

import java.time.Instant;

/** An online rider, and how far they are from the point that was asked about. */
public record NearbyRider(String rider, long meters, double latitude, double longitude, Instant lastPingAt) {}
