package dev.muster.core.presence;

import java.time.Duration;

/**
 * The times and limits of presence.
 *
 * @param heartbeat how often a device is asked to show that it is there
 * @param lease how long it stays online after the last time
 * @param grace how long it stays online after its socket breaks
 * @param debounce how long changes are gathered before a watcher hears of them
 * @param openToAll whether users who are not friends may see each other
 */
public record PresenceSettings(
        Duration heartbeat,
        Duration lease,
        Duration grace,
        Duration debounce,
        boolean openToAll,
        int maxDevices,
        int maxWatched) {
    /** How long after a heartbeat a device is late: its period, and a third of the slack that the lease allows. */
    public Duration lateAfter() {
        return heartbeat.plus(lease.minus(heartbeat).dividedBy(3));
    }
}
