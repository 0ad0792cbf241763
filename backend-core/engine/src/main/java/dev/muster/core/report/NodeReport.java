package dev.muster.core.report;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.rooms.RoomLoad;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.threads.ChannelTraffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node publishes about itself with each beat. Its size is bounded, however many users the node has. Counts are
 * keyed by name, so that a reader can ignore those that only a later version has.
 *
 * @param timeLeft counts of leases in equal steps of time left
 * @param overdue the leases that have missed a heartbeat or lost their socket, soonest first, up to a limit
 * @param adopted the version of the cells' policies for which it has all its subscriptions
 * @param delayMillis how many pushes of the last minute took how long
 * @param storeProblem what stops its durable store from taking writes, such as a full disk
 * @param vitals null from a node of the first release
 * @param rooms the busiest, with their loads per second; null from such a node
 */
public record NodeReport(
        NodeInfo about,
        SharedSettings terms,
        Machine machine,
        Map<String, Long> levels,
        Map<String, Double> perSecond,
        Map<String, Long> lastMinute,
        AccountSample accounts,
        List<Long> timeLeft,
        List<RosterStore.ConnectedDevice> overdue,
        Map<String, CellLoad> cells,
        long adopted,
        Map<ThreadId, ChannelTraffic.Load> channels,
        Map<Long, Long> delayMillis,
        FriendSample.Sum friends,
        @Nullable DrainProgress drain,
        @Nullable String storeProblem,
        @Nullable Vitals vitals,
        @Nullable Map<RoomName, RoomLoad> rooms) {
    public record Machine(@Nullable Double cpu, long heapUsedBytes, long heapMaxBytes, Duration loopLag) {}

    public NodeReport without(UserId user) {
        return new NodeReport(
                about,
                terms,
                machine,
                levels,
                perSecond,
                lastMinute,
                accounts,
                timeLeft,
                overdue.stream().filter(entry -> !entry.user().equals(user)).toList(),
                cells,
                adopted,
                channels,
                delayMillis,
                friends,
                drain,
                storeProblem,
                vitals == null ? null : vitals.without(user::equals),
                rooms);
    }

    public long level(Level level) {
        return levels.getOrDefault(level.word(), 0L);
    }

    public double perSecond(WireEnum count) {
        return perSecond.getOrDefault(count.word(), 0.0);
    }

    public long lastMinute(Count count) {
        return lastMinute.getOrDefault(count.word(), 0L);
    }
}
