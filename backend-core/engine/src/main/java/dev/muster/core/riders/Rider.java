package dev.muster.core.riders;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A rider as callers see one. Someone who has never pinged is offline, with nothing else. */
@SchemaName("Rider")
public record Rider(
        UserId rider,
        boolean online,
        @Nullable Instant lastPingAt,
        @Nullable Instant onlineUntil,
        @Nullable IndexedPosition location) {
    public static Rider of(UserId rider, @Nullable Ping latest, Instant now) {
        return latest == null
                ? new Rider(rider, false, null, null, null)
                : new Rider(rider, latest.isOnlineAt(now), latest.at(), latest.onlineUntil(), latest.location());
    }
}
