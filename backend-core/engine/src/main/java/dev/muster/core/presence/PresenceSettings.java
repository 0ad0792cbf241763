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
    /** How long a busy node lets writes that no client waits for gather: 30 ms with the default lease. */
    Duration batchWindow() {
        return lease.dividedBy(2_000);
    }

    /** How long a device that has been pinged is given to answer, before it counts as silent: 1 s by default. */
    Duration pongWait() {
        return lease.minus(heartbeat).dividedBy(30);
    }

    /** How long after a heartbeat a device is late: its period, and a third of the slack that the lease allows. */
    public Duration lateAfter() {
        // Every renewal asks, and Duration divides by way of BigDecimal.
        return heartbeat.plusNanos((lease.toNanos() - heartbeat.toNanos()) / 3);
    }
}
