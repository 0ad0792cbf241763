package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.store.AddedTables;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InboxKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

record SqliteInboxIndex(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements InboxIndex {
    private static final String PARKED = "SELECT user_id, thread_id, minus_at, revision FROM parked_threads WHERE ";

    @Override
    public CompletableFuture<List<ThreadId>> active(UserId user) {
        return reader.submit(sql -> sql.query(
                "SELECT thread_id FROM active_threads WHERE user_id = ?",
                row -> new ThreadId(row.getString(1)),
                user.value()));
    }

    @Override
    public CompletableFuture<Void> activate(UserId user, ThreadId thread, long revision) {
        return writer.run(sql -> sql.update(
                "INSERT INTO active_threads VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = ?3 WHERE revision < ?3",
                user.value(),
                thread.value(),
                revision));
    }

    @Override
    public CompletableFuture<Void> deactivate(UserId user, ThreadId thread, long revision) {
        return remove("active_threads", user, thread, revision);
    }

    @Override
    public CompletableFuture<Void> park(Parked entry) {
        return writer.run(sql -> sql.update(
                "INSERT INTO parked_threads VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET minus_at = ?3, revision = ?4 WHERE revision < ?4",
                entry.thread().value(),
                entry.user().value(),
                -Clock.micros(entry.at()),
                entry.revision()));
    }

    @Override
    public CompletableFuture<Void> unpark(Parked entry) {
        return remove("parked_threads", entry.user(), entry.thread(), entry.revision());
    }

    @Override
    public CompletableFuture<List<Parked>> parked(UserId user, InboxKey after, Instant since, int most) {
        return reader.submit(sql -> sql.query(
                PARKED
                        + "user_id = ? AND (minus_at, thread_id) > (?, ?) AND minus_at <= ? ORDER BY minus_at, thread_id LIMIT ?",
                SqliteInboxIndex::entry,
                user.value(),
                -Clock.micros(after.at()),
                after.thread(),
                -Clock.micros(since),
                most));
    }

    @Override
    public CompletableFuture<List<Parked>> parkedIn(ThreadId thread) {
        return reader.submit(sql -> sql.query(PARKED + "thread_id = ?", SqliteInboxIndex::entry, thread.value()));
    }

    @Override
    public CompletableFuture<Optional<Parked>> parkedFor(UserId user, ThreadId thread) {
        return reader.submit(sql -> sql.first(
                PARKED + "thread_id = ? AND user_id = ?", SqliteInboxIndex::entry, thread.value(), user.value()));
    }

    @Override
    public CompletableFuture<Boolean> isBuilt(UserId user) {
        return additions.orElse(
                false,
                () -> reader.submit(sql -> sql.first(
                                "SELECT 1 FROM inbox_indexes WHERE user_id = ? AND begun_at > coalesce((SELECT seen_at FROM older_nodes), 0)",
                                row -> true,
                                user.value())
                        .isPresent()));
    }

    @Override
    public CompletableFuture<Void> markBuilt(UserId user, Instant begunAt) {
        return writer.run(sql ->
                sql.update("INSERT OR REPLACE INTO inbox_indexes VALUES (?, ?)", user.value(), Clock.micros(begunAt)));
    }

    @Override
    public CompletableFuture<Void> markOlderNodeSeen(Instant at) {
        return writer.run(sql -> sql.update(
                "INSERT INTO older_nodes VALUES (1, ?1) ON CONFLICT DO UPDATE SET seen_at = ?1 WHERE seen_at < ?1",
                Clock.micros(at)));
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(UserDataSite.together(Stream.of("active_threads", "parked_threads", "inbox_indexes")
                .map(table -> new SqliteRows(reader, writer, table).place(PLACE))
                .toList()));
    }

    private CompletableFuture<Void> remove(String table, UserId user, ThreadId thread, long revision) {
        return writer.run(sql -> sql.update(
                "DELETE FROM " + table + " WHERE user_id = ? AND thread_id = ? AND revision <= ?",
                user.value(),
                thread.value(),
                revision));
    }

    private static Parked entry(ResultSet row) throws SQLException {
        return new Parked(
                new UserId(row.getString(1)),
                new ThreadId(row.getString(2)),
                Clock.ofMicros(-row.getLong(3)),
                row.getLong(4));
    }
}
