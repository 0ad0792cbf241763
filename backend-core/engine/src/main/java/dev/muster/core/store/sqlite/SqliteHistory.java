package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.HistoryStore;
import dev.muster.core.nearby.HistoryStore.PastPosition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

record SqliteHistory(SqliteReaders reader, SqliteWorker writer) implements HistoryStore {
    /** Far longer than any point waits in a node's queue. */
    private static final Duration DELETION_KEPT = Duration.ofDays(10);

    private static final String ADD = """
            INSERT OR REPLACE INTO location_history SELECT ?1, ?2, ?3, ?4, ?5, ?6
            WHERE NOT EXISTS (SELECT 1 FROM history_deletions WHERE user_id = ?1 AND version >= ?5)
            """;
    private static final String MARK_DELETED = """
            INSERT INTO history_deletions VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET version = max(version, ?2), expires = ?3
            """;
    private static final String COUNT = """
            SELECT (SELECT count(*) FROM location_history WHERE user_id = ?1)
                 + (SELECT count(*) FROM history_deletions WHERE user_id = ?1)
            """;

    @Override
    public CompletableFuture<Void> add(UserId user, PastPosition point, long version, Instant expires, Instant now) {
        return writer.run(sql -> sql.update(
                ADD,
                user.value(),
                point.at().toEpochMilli(),
                point.latitude(),
                point.longitude(),
                version,
                expires.toEpochMilli()));
    }

    @Override
    public CompletableFuture<List<PastPosition>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return reader.submit(sql -> sql.query(
                "SELECT latitude, longitude, at FROM location_history WHERE user_id = ? AND at BETWEEN ? AND ? AND expires > ? ORDER BY at LIMIT ?",
                row -> new PastPosition(row.getDouble(1), row.getDouble(2), Instant.ofEpochMilli(row.getLong(3))),
                user.value(),
                from.toEpochMilli(),
                to.toEpochMilli(),
                now.toEpochMilli(),
                limit));
    }

    @Override
    public CompletableFuture<Void> delete(UserId user, long version, Instant now) {
        return writer.run(sql ->
                sql.update("DELETE FROM location_history WHERE user_id = ? AND version <= ?", user.value(), version)
                        + sql.update(
                                MARK_DELETED,
                                user.value(),
                                version,
                                now.plus(DELETION_KEPT).toEpochMilli()));
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        return inBoth("expires <= ?", now.toEpochMilli());
    }

    @Override
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Location history",
                user -> reader.submit(sql ->
                        sql.first(COUNT, row -> row.getLong(1), user.value()).orElseThrow()),
                user -> inBoth("user_id = ?", user.value()));
    }

    private CompletableFuture<Void> inBoth(String condition, Object value) {
        return writer.run(sql -> sql.update("DELETE FROM location_history WHERE " + condition, value)
                + sql.update("DELETE FROM history_deletions WHERE " + condition, value));
    }
}
