package dev.muster.core.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.Thresholds;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide who sees whom, at what cost, and when a rider's day ends. Nodes report theirs, so that an
 * attachment need not be told.
 *
 * @param history {@code presence.history}; null from a node of the first release, which keeps none
 * @param webhook whether {@code threads.webhook} is set; null from such a node
 * @param channelAbove {@code threads.channel-above}; null from such a node
 * @param events whether events have a receiver; null from such a node
 */
@SchemaName(value = "SharedSettings", alias = "Terms")
public record SharedSettings(
        boolean openToAll,
        double radiusMeters,
        Duration interval,
        Thresholds thresholds,
        int connections,
        ZoneId zone,
        @Nullable Duration history,
        @Nullable Boolean webhook,
        @Nullable Integer channelAbove,
        @Nullable Boolean events) {
    public Grid grid() {
        return Grid.forRadius(radiusMeters);
    }

    public Duration sessionsKeptFor() {
        return requireNonNullElse(history, Duration.ZERO);
    }
}
