package dev.muster.core.riders;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An accepted ping. A rider's latest is their state, and each is an entry of the queue and a row of the durable store.
 * It carries its own two ends, so a later change of settings changes nothing that was earned.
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
