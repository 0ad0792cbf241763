package dev.muster.core.store.cassandra;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.store.AddedTables;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InboxKey;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A write's timestamp is the thread's revision, so the higher wins with no read. Rows come and go all the time, so
 * these tables have a {@code gc_grace_seconds} of 0: a tombstone stops counting against a read after a second. The
 * price is that a replica which missed a delete may bring its row back, which the index allows for.
 *
 * <p>A parked entry is a row of {@code parked_threads}, under its user, and one of {@code parked_members}, under its
 * thread. The first is written first and deleted last, because it is how erasure finds the second.
 */
record CassandraInboxIndex(Cql cql, AddedTables additions) implements InboxIndex {
    private static final String PARKED = "SELECT user_id, thread_id, minus_at, revision FROM ";
    private static final int ERASED_AT_ONCE = 64;

    @Override
    public CompletableFuture<List<ThreadId>> active(UserId user) {
        return revisions(user)
                .thenApply(rows -> rows.stream().map(Map.Entry::getKey).toList());
    }

    @Override
    public CompletableFuture<Void> activate(UserId user, ThreadId thread, long revision) {
        return write(
                "INSERT INTO active_threads (user_id, thread_id, revision) VALUES (?, ?, ?) USING TIMESTAMP ?",
                user.value(),
                thread.value(),
                revision,
                revision);
    }

    @Override
    public CompletableFuture<Void> deactivate(UserId user, ThreadId thread, long revision) {
        return write(
                "DELETE FROM active_threads USING TIMESTAMP ? WHERE user_id = ? AND thread_id = ?",
                revision,
                user.value(),
                thread.value());
    }

    @Override
    public CompletableFuture<Void> park(Parked entry) {
        return parkedFor(entry.user(), entry.thread()).thenCompose(before -> {
            if (before.filter(old -> old.revision() > entry.revision()).isPresent()) {
                return Futures.done();
            }
            return insert("parked_threads", entry)
                    .thenCompose(ordered -> insert("parked_members", entry))
                    .thenCompose(parked -> before.filter(old -> !old.equals(entry))
                            .map(this::unpark)
                            .orElseGet(Futures::done));
        });
    }

    @Override
    public CompletableFuture<Void> unpark(Parked entry) {
        String user = entry.user().value();
        String thread = entry.thread().value();
        return write(
                        "DELETE FROM parked_members USING TIMESTAMP ? WHERE thread_id = ? AND user_id = ?",
                        entry.revision(),
                        thread,
                        user)
                .thenCompose(deleted -> write(
                        "DELETE FROM parked_threads USING TIMESTAMP ? WHERE user_id = ? AND minus_at = ? AND thread_id = ?",
                        entry.revision(),
                        user,
                        -Clock.micros(entry.at()),
                        thread));
    }

    @Override
    public CompletableFuture<List<Parked>> parked(UserId user, InboxKey after, Instant since, int most) {
        return cql.all(
                PARKED
                        + "parked_threads WHERE user_id = ? AND (minus_at, thread_id) > (?, ?) AND (minus_at) <= (?) LIMIT ?",
                CassandraInboxIndex::entry,
                user.value(),
                -Clock.micros(after.at()),
                after.thread(),
                -Clock.micros(since),
                most);
    }

    @Override
    public CompletableFuture<List<Parked>> parkedIn(ThreadId thread) {
        return cql.all(PARKED + "parked_members WHERE thread_id = ?", CassandraInboxIndex::entry, thread.value());
    }

    @Override
    public CompletableFuture<Optional<Parked>> parkedFor(UserId user, ThreadId thread) {
        return cql.first(
                PARKED + "parked_members WHERE thread_id = ? AND user_id = ?",
                CassandraInboxIndex::entry,
                thread.value(),
                user.value());
    }

    @Override
    public CompletableFuture<Boolean> isBuilt(UserId user) {
        return additions.orElse(
                false,
                () -> cql.first(
                                "SELECT begun_at FROM inbox_indexes WHERE user_id = ?",
                                row -> row.getLong(0),
                                user.value())
                        .thenCombine(
                                cql.first("SELECT seen_at FROM older_nodes WHERE only_row = 1", row -> row.getLong(0)),
                                (begun, seen) -> begun.orElse(0L) > seen.orElse(0L)));
    }

    @Override
    public CompletableFuture<Void> markBuilt(UserId user, Instant begunAt) {
        long micros = Clock.micros(begunAt);
        return write(
                "INSERT INTO inbox_indexes (user_id, begun_at) VALUES (?, ?) USING TIMESTAMP ?",
                user.value(),
                micros,
                micros);
    }

    @Override
    public CompletableFuture<Void> markOlderNodeSeen(Instant at) {
        long micros = Clock.micros(at);
        return write("INSERT INTO older_nodes (only_row, seen_at) VALUES (1, ?) USING TIMESTAMP ?", micros, micros);
    }

    /**
     * Deletes row by row, at each row's own revision. A delete stamped with the current time would hide the rows of an
     * id that comes back later.
     */
    @Override
    public UserDataSite userData() {
        return additions.orEmpty(UserDataSite.together(List.of(
                new CassandraRows(cql, "inbox_indexes", "begun_at").place(PLACE),
                each(this::revisions, (user, row) -> deactivate(user, row.getKey(), row.getValue())),
                each(
                        user -> parked(user, InboxKey.START, Instant.EPOCH, ThreadStore.ALL),
                        (user, entry) -> unpark(entry)))));
    }

    private static <T> UserDataSite each(
            Function<UserId, CompletableFuture<List<T>>> rows, BiFunction<UserId, T, CompletableFuture<Void>> delete) {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                PLACE,
                user -> rows.apply(user).thenApply(all -> (long) all.size()),
                user -> rows.apply(user)
                        .thenCompose(all -> Futures.inBatches(all, ERASED_AT_ONCE, row -> delete.apply(user, row))));
    }

    private CompletableFuture<List<Map.Entry<ThreadId, Long>>> revisions(UserId user) {
        return cql.all(
                "SELECT thread_id, revision FROM active_threads WHERE user_id = ?",
                CassandraThreads::threadAndNumber,
                user.value());
    }

    private CompletableFuture<Void> insert(String table, Parked entry) {
        return write(
                "INSERT INTO " + table
                        + " (user_id, thread_id, minus_at, revision) VALUES (?, ?, ?, ?) USING TIMESTAMP ?",
                entry.user().value(),
                entry.thread().value(),
                -Clock.micros(entry.at()),
                entry.revision(),
                entry.revision());
    }

    private CompletableFuture<Void> write(String statement, Object... values) {
        return cql.run(statement, values).thenRun(() -> {});
    }

    private static Parked entry(Row row) {
        return new Parked(
                new UserId(Cql.text(row, 0)),
                new ThreadId(Cql.text(row, 1)),
                Clock.ofMicros(-row.getLong(2)),
                row.getLong(3));
    }
}
