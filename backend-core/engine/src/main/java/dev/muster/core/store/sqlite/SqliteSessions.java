package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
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

record SqliteSessions(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements SessionStore {
    private static final String READ = """
            SELECT device, connection, ended_at, cause, node, client FROM sessions
            WHERE user_id = ? AND connection < ? AND ended_at >= ? AND expires > ?
            ORDER BY connection DESC LIMIT ?
            """;

    @Override
    public CompletableFuture<Void> add(UserId user, PastSession session, Instant expires, Instant now) {
        String onConflict = session.cause().isEstimate() ? "IGNORE" : "REPLACE";
        return writer.run(sql -> sql.update(
                "INSERT OR " + onConflict + " INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                user.value(),
                session.connection(),
                session.device().value(),
                session.to().toEpochMilli(),
                session.cause().word(),
                session.node(),
                session.client(),
                expires.toEpochMilli()));
    }

    @Override
    public CompletableFuture<List<PastSession>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return additions.orElse(
                List.of(),
                () -> reader.submit(sql -> sql.query(
                        READ,
                        row -> new PastSession(
                                new DeviceId(row.getString(1)),
                                row.getLong(2),
                                Instant.ofEpochMilli(row.getLong(3)),
                                SessionEnd.named(row.getString(4)),
                                row.getString(5),
                                row.getString(6)),
                        user.value(),
                        (to.toEpochMilli() + 1) * 1_000,
                        from.toEpochMilli(),
                        now.toEpochMilli(),
                        limit)));
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        return writer.run(sql -> sql.update("DELETE FROM sessions WHERE expires <= ?", now.toEpochMilli()));
    }

    @Override
    public CompletableFuture<Void> raiseHorizon(Instant time) {
        return writer.run(sql -> sql.update(
                "INSERT INTO session_horizon VALUES (1, ?1) ON CONFLICT DO UPDATE SET at = max(at, ?1)",
                time.toEpochMilli()));
    }

    @Override
    public CompletableFuture<Optional<Instant>> horizon() {
        return additions.orElse(
                Optional.empty(),
                () -> reader.submit(sql ->
                        sql.first("SELECT at FROM session_horizon", row -> Instant.ofEpochMilli(row.getLong(1)))));
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(new SqliteRows(reader, writer, "sessions").place(PLACE));
    }
}
