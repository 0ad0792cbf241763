package dev.muster.core.riders;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An accepted ping. A rider's latest ping is their state. Each ping is also an entry in the lane's queue and a row in
 * the durable store. It carries its own end times, so a later change of settings does not change past active time.
 *
 * @param at the fix's time, to the millisecond
 * @param online false if the ping said {@code offline}
 * @param location the last one known, for a ping that had none
 * @param earnsUntil where its active time ends, unless the next ping comes sooner
 */
public record Ping(
        UserId rider,
        Instant at,
        boolean online,
        @Nullable IndexedPosition location,
        Instant earnsUntil,
        Instant onlineUntil) {
    public static Ping online(UserId rider, Instant at, Position position, RiderSettings settings) {
        return new Ping(
                rider,
                at,
                true,
                IndexedPosition.at(position),
                at.plus(settings.window()),
                at.plus(settings.onlineFor()));
    }

    public static Ping offline(UserId rider, Instant at, @Nullable IndexedPosition location) {
        return new Ping(rider, at, false, location, at, at);
    }

    public boolean isOnlineAt(Instant now) {
        return online && now.isBefore(onlineUntil);
    }

    public ActivePeriod period() {
        return new ActivePeriod(at, earnsUntil);
    }
}
