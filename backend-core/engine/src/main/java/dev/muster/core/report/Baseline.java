package dev.muster.core.report;

import java.time.Instant;
import java.util.Map;

/**
 * The deployment's own recent level, worked out from its roll-ups. One node publishes it in its report, so that a reader
 * with no durable store judges as the others do.
 *
 * @param peakConnections the most in the last five minutes
 * @param closedSincePeak connections that were closed cleanly since the number was last near that
 * @param flapsPerSecond the median of the last three hours, as is lostPerSecond; 0 until there are 15 minutes of them
 * @param memoryGrowth bytes a second, by the address of each primary
 */
public record Baseline(
        Instant at,
        long peakConnections,
        long closedSincePeak,
        double flapsPerSecond,
        double lostPerSecond,
        Map<String, Double> memoryGrowth) {
    public static final Baseline NONE = new Baseline(Instant.EPOCH, 0, 0, 0, 0, Map.of());
}
