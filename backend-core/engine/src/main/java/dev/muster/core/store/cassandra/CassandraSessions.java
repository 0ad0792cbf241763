package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.PastSession;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.store.AddedTables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A write's timestamp is the session's start, and one microsecond more for its own node's, which therefore wins over an
 * estimate. An erasure's tombstone also covers a session that began before it and lands after it.
 */
record CassandraSessions(Cql cql, AddedTables additions) implements SessionStore {
    private static final String ADD = """
            INSERT INTO sessions (user_id, connection, device, ended_at, cause, node, client, expires)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) USING TIMESTAMP ? AND TTL ?
            """;
    private static final String READ = """
            SELECT device, connection, ended_at, cause, node, client FROM sessions
            WHERE user_id = ? AND connection >= ? AND connection < ? AND ended_at >= ? AND expires > ?
            LIMIT ? ALLOW FILTERING
            """;

    @Override
    public CompletableFuture<Void> add(UserId user, PastSession session, Instant expires, Instant now) {
        return cql.run(
                        ADD,
                        user.value(),
                        session.connection(),
                        session.device().value(),
                        session.to(),
                        session.cause().word(),
                        session.node(),
                        // A null would be a tombstone in every row.
                        requireNonNullElse(session.client(), ""),
                        expires,
                        session.connection() + (session.cause().isEstimate() ? 0 : 1),
                        Cql.timeToLive(now, expires))
                .thenRun(() -> {});
    }

    /** A session may have begun at any time before the range, so the slices go back to 1970. */
    @Override
    public CompletableFuture<List<PastSession>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return additions.orElse(
                List.of(),
                () -> TimeSlices.newestFirst(
                        Instant.EPOCH,
                        to,
                        limit,
                        (start, end, most) -> cql.all(
                                READ,
                                CassandraSessions::session,
                                user.value(),
                                start.toEpochMilli() * 1_000,
                                (end.toEpochMilli() + 1) * 1_000,
                                from,
                                now,
                                most)));
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> raiseHorizon(Instant time) {
        return cql.run(
                        "INSERT INTO session_horizon (only_row, at) VALUES (1, ?) USING TIMESTAMP ?",
                        time,
                        Clock.micros(time))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<Instant>> horizon() {
        return additions.orElse(
                Optional.empty(),
                () -> cql.first("SELECT at FROM session_horizon WHERE only_row = 1", row -> Cql.time(row, 0)));
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(new CassandraRows(cql, "sessions", "expires").place(PLACE));
    }

    private static PastSession session(Row row) {
        String client = requireNonNullElse(row.getString(5), "");
        return new PastSession(
                new DeviceId(Cql.text(row, 0)),
                row.getLong(1),
                Cql.time(row, 2),
                SessionEnd.named(Cql.text(row, 3)),
                Cql.text(row, 4),
                client.isEmpty() ? null : client);
    }
}
