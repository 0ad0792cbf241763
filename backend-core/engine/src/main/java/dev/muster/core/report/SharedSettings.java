package dev.muster.core.report;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.Thresholds;
import java.time.Duration;
import java.time.ZoneId;

/**
 * The settings that decide who sees whom, at what cost, and when a rider's day ends. Nodes report theirs, so that an
 * attachment need not be told.
 */
@SchemaName("Terms")
public record SharedSettings(
        boolean openToAll,
        double radiusMeters,
        Duration interval,
        Thresholds thresholds,
        int connections,
        ZoneId zone) {
    public Grid grid() {
        return Grid.forRadius(radiusMeters);
    }
}
