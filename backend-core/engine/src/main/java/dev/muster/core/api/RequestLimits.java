package dev.muster.core.api;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * What one user may ask of a node's API.
 *
 * @param bodyBytes the largest body
 * @param largeBodyBytes the largest body of a zone, or from a phone app
 * @param rate requests in a second; 0 for any number
 * @param burst requests at once after a pause; 0 for a second's worth
 */
public record RequestLimits(int bodyBytes, int largeBodyBytes, int rate, int burst) {
    /** How long a client should wait before it tries an overloaded node again. */
    static final Duration BUSY_FOR = ofSeconds(1);
}
