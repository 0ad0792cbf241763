package dev.muster.core.store.memory;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.presence.OpenSession;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One device's part of a {@link UserRecord}: its lease and its route, which expire together. The expiry is a plain
 * number of microseconds, so that a heartbeat allocates nothing that lives long.
 */
final class DeviceRecord {
    final DeviceId id;
    boolean listed;

    @Nullable
    NodeId holder;

    @Nullable
    State lease;

    @Nullable
    Route route;

    /** Newest first. */
    List<OpenSession> sessions = List.of();

    /** A connection, and the rooms that it was in. */
    Map.@Nullable Entry<Route, List<RoomName>> rooms;

    private long ends;

    DeviceRecord(DeviceId id) {
        this.id = id;
    }

    State state() {
        return lease == null ? State.OFFLINE : lease;
    }

    @Nullable
    Duration leftAt(Instant now) {
        return lease == null ? null : Duration.of(ends - Clock.micros(now), ChronoUnit.MICROS);
    }

    void open(@Nullable OpenSession session) {
        if (session != null && sessions.indexOf(session) != 0) {
            sessions = Stream.concat(Stream.of(session), sessions.stream())
                    .limit(OpenSession.KEPT)
                    .toList();
        }
    }

    List<RoomName> roomsIn() {
        return rooms != null && rooms.getKey().equals(route) ? rooms.getValue() : List.of();
    }

    void endAt(Instant end) {
        ends = Clock.micros(end);
    }

    void endBy(Instant end) {
        ends = Math.min(ends, Clock.micros(end));
    }

    /** Drops what has run out, and says whether that leaves nothing. */
    boolean expire(Instant now) {
        if (Clock.micros(now) >= ends) {
            lease = null;
            route = null;
        }
        return keys() == 0 && !listed;
    }

    int keys() {
        return (lease == null ? 0 : 1) + (route == null ? 0 : 1);
    }
}
