package dev.muster.core.ops;

import dev.muster.core.model.RoomName;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How changes of presence narrow down to frames.
 *
 * @param perSecond over the last second, for charts
 * @param lastMinute totals over the last minute, steady enough to compare stage with stage
 * @param delay from a change to its frame, debounce included, over the last minute; null if nothing was pushed
 * @param slowReaders connections that have unsent bytes waiting now
 * @param locationsPerSecond the same for positions, as is {@code locationsLastMinute}
 * @param channels the large groups that have lately been busiest
 * @param rooms null from a node of the first release
 */
@SchemaName("Fanout")
public record Fanout(
        Funnel perSecond,
        Funnel lastMinute,
        @Nullable Delay delay,
        long slowReaders,
        Locations locationsPerSecond,
        Locations locationsLastMinute,
        Messages messagesPerSecond,
        Messages messagesLastMinute,
        List<Channel> channels,
        @Nullable Rooms rooms) {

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
    @SchemaName("FanoutFunnel")
    public record Funnel(
            double changes,
            @Nullable Double friends,
            @Nullable Double onlineFriends,
            double watchers,
            double pushed,
            double dropped) {}

    /**
     * How positions become frames.
     *
     * @param neighbours frames that telling everybody in the same cell would take, estimated from the cells' users
     * @param held positions that a cap held back
     * @param deliveries messages from the broker to nodes
     * @param viewers frames that telling every friend who is sharing, on those nodes, would take
     * @param pushed frames sent, with those for the viewers' own moves
     */
    @SchemaName("FanoutLocations")
    public record Locations(
            double fixes,
            double neighbours,
            double held,
            double publishes,
            double deliveries,
            double viewers,
            double pushed) {}

    /**
     * How messages become frames and notifications.
     *
     * @param caughtUp those of the delivered that were read from the durable store
     * @param dropped notifications that the webhook never got
     */
    @SchemaName("FanoutMessages")
    public record Messages(
            double sent,
            double byRoute,
            double byChannel,
            double delivered,
            double caughtUp,
            double notified,
            double dropped) {}

    /** {@code busiest} has the most pushes first. */
    @SchemaName("FanoutRooms")
    public record Rooms(RoomFunnel perSecond, RoomFunnel lastMinute, List<BusyRoom> busiest) {}

    /**
     * How changes in rooms become frames.
     *
     * @param changes joins, changes of state and leavings
     * @param refused changes of state past {@code limits.room-rate}
     * @param deliveries messages from the broker to the workers that have members in those rooms
     * @param members frames that telling every member of every change would take
     */
    @SchemaName("FanoutRoomFunnel")
    public record RoomFunnel(
            double changes, double refused, double publishes, double deliveries, double members, double pushed) {}

    @SchemaName("FanoutRoom")
    public record BusyRoom(RoomName room, int members, double changesPerSecond, double pushesPerSecond) {}

    @SchemaName("FanoutChannel")
    public record Channel(ThreadId thread, int members, double messagesPerSecond) {}

    @SchemaName("FanoutDelay")
    public record Delay(Duration p50, Duration p95, Duration p99, Duration max) {}
}
