package dev.muster.core.riders.follow;

import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.Ping;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a follower is told of a rider. One who is offline has no position, so that nobody follows a courier home.
 *
 * @param positionAt when the position was taken
 * @param accuracy of the position, in metres
 * @param ended true when the connection's token does not, or no longer, allow this rider, and otherwise null
 */
@SchemaName("RiderUpdate")
public record RiderUpdate(
        UserId rider,
        boolean online,
        @Nullable Double latitude,
        @Nullable Double longitude,
        @Nullable Instant lastPingAt,
        @Nullable Instant positionAt,
        @Nullable Double accuracy,
        @Nullable Boolean ended) {

    /** As for a rider who has never pinged. */
    static RiderUpdate hidden(UserId rider) {
        return new RiderUpdate(rider, false, null, null, null, null, null, null);
    }

    static RiderUpdate end(UserId rider) {
        return new RiderUpdate(rider, false, null, null, null, null, null, true);
    }

    static RiderUpdate of(Ping ping, Instant now) {
        if (!ping.isOnlineAt(now) || ping.location() == null) {
            return new RiderUpdate(ping.rider(), ping.isOnlineAt(now), null, null, ping.at(), null, null, null);
        }
        Position position = ping.location().position();
        return new RiderUpdate(
                ping.rider(),
                true,
                position.latitude(),
                position.longitude(),
                ping.at(),
                ping.positionAt(),
                ping.accuracy(),
                null);
    }

    /** Leaves out the position, so that no log line can carry it by accident. */
    @Override
    public String toString() {
        return "RiderUpdate[hidden]";
    }
}
