package dev.muster.core.nearby;

import dev.muster.core.geo.Distance;
import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;

/**
 * How fast a user is moving. It compares positions that are far enough apart in time for GPS noise not to count.
 *
 * @param from the position at which the speed was last estimated
 * @param at the time of that position
 */
record SpeedEstimate(Pace pace, Position from, Instant at) {
    private static final double STILL_BELOW_METERS_PER_SECOND = 0.4;
    private static final double DRIVING_FROM_METERS_PER_SECOND = 5;

    /**
     * The least time between two compared positions, as a share of the interval. It is a little under the wait that a
     * driver is advised.
     */
    private static final double SHORTEST_BASELINE = 0.4;

    /** The same, when the distance is small enough to be GPS noise. */
    private static final double BASELINE_WITHIN_NOISE = 0.9;

    private static final double NOISE_METERS = 15;

    enum Pace {
        STILL(6),
        WALKING(1),
        DRIVING(0.5);

        private final double intervals;

        Pace(double intervals) {
            this.intervals = intervals;
        }

        Duration advice(Duration interval) {
            return Duration.ofMillis(Math.round(interval.toMillis() * intervals));
        }
    }

    static SpeedEstimate first(Position position, Instant at) {
        return new SpeedEstimate(Pace.WALKING, position, at);
    }

    /**
     * The estimate after a new position. A driver who stops counts as walking first, so that a red light does not lead
     * to an advised wait of minutes.
     */
    SpeedEstimate to(Position position, Instant later, Duration interval) {
        long millis = Duration.between(at, later).toMillis();
        double meters = Distance.meters(from, position);
        if (millis < (meters > NOISE_METERS ? SHORTEST_BASELINE : BASELINE_WITHIN_NOISE) * interval.toMillis()) {
            return this;
        }
        double speed = meters * 1000 / millis;
        Pace now = speed >= DRIVING_FROM_METERS_PER_SECOND
                ? Pace.DRIVING
                : speed >= STILL_BELOW_METERS_PER_SECOND || pace == Pace.DRIVING ? Pace.WALKING : Pace.STILL;
        return new SpeedEstimate(now, position, later);
    }
}
