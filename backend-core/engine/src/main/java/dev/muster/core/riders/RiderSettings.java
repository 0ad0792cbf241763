package dev.muster.core.riders;

import java.time.Duration;
import java.time.ZoneId;

/**
 * The deployment's rules for riders.
 *
 * @param window the most active time that one ping gives
 * @param grace how much longer than the window a ping keeps its rider online
 * @param keep how long pings are kept before only their daily totals are
 * @param queue how many unsaved pings one lane holds
 * @param fixAge the oldest that a fix may be
 * @param reports the most in one request of a phone app
 * @param nearest the most riders, and {@code nearestMeters} the widest radius, of one search
 */
public record RiderSettings(
        Duration window,
        Duration grace,
        ZoneId zone,
        Duration keep,
        int queue,
        Duration fixAge,
        int reports,
        int nearest,
        int nearestMeters) {
    public static final Duration LONGEST_WINDOW = Duration.ofDays(1);

    Duration onlineFor() {
        return window.plus(grace);
    }
}
