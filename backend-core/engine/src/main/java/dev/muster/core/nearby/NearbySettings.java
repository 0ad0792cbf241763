package dev.muster.core.nearby;

import dev.muster.core.geo.Grid;
import dev.muster.core.nearby.cells.Thresholds;
import java.time.Duration;

/**
 * The settings of nearby friends.
 *
 * @param interval how long a device is advised to wait between positions while its user walks
 * @param history how long a fix is kept for a user who asks; zero forbids it
 */
public record NearbySettings(
        double radiusMeters, Duration interval, int maxOverrides, Duration history, Thresholds thresholds) {
    public static final int MAX_SHOWN = 100;

    /**
     * How far a viewer moves before their cover (the cells that their radius touches) is computed again. A cover is
     * this much wider than the radius.
     */
    static final double HYSTERESIS_METERS = 200;

    Grid grid() {
        return Grid.forRadius(radiusMeters);
    }
}
