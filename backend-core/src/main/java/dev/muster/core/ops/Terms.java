package dev.muster.core.ops;

import dev.muster.core.geo.Grid;
import dev.muster.core.nearby.Thresholds;
import java.time.Duration;

/** The settings that decide who sees whom, and at what cost. Nodes report theirs, so that an attachment need not be told. */
public record Terms(boolean openToAll, double radiusMeters, Duration interval, Thresholds thresholds, int connections) {
    Grid grid() {
        return Grid.forRadius(radiusMeters);
    }
}
