package dev.muster.core.ops;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How changes of presence narrow down to frames.
 *
 * @param perSecond over the last second, for charts
 * @param lastMinute totals over the last minute, steady enough to compare stage with stage
 * @param delay from a change to its frame, debounce included, over the last minute; null if nothing was pushed
 * @param slowReaders connections that have unsent bytes waiting now
 * @param locationsPerSecond fixes stored
 * @param nearbyPushesPerSecond nearby frames sent to clients
 */
public record Fanout(
        Funnel perSecond,
        Funnel lastMinute,
        @Nullable Delay delay,
        long slowReaders,
        double locationsPerSecond,
        double nearbyPushesPerSecond) {

    /**
     * The stages, widest first.
     *
     * @param changes accounts whose state changed
     * @param friends frames that telling every friend would take; from a sample, and null until there is one
     * @param onlineFriends frames that telling every online friend would take; from the same sample
     * @param watchers frames that telling every watcher at once would take
     * @param pushed updates sent after the debounce
     * @param dropped frames not sent because the reader was too slow
     */
    public record Funnel(
            double changes,
            @Nullable Double friends,
            @Nullable Double onlineFriends,
            double watchers,
            double pushed,
            double dropped) {}

    public record Delay(Duration p50, Duration p95, Duration p99, Duration max) {}
}
