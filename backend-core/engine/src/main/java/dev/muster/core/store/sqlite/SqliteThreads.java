package dev.muster.core.store.sqlite;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import dev.muster.core.threads.AppendResult;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadHead;
import dev.muster.core.threads.ThreadInfo;
import dev.muster.core.threads.ThreadStore;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Threads in SQLite. Each write is one job of the writing {@link SqliteWorker}, which holds the write lock from the
 * job's first read to its commit.
 */
record SqliteThreads(SqliteReaders reader, SqliteWorker writer) implements ThreadStore {
    @Override
    public CompletableFuture<Optional<ThreadHead>> head(ThreadId thread) {
        return reader.submit(sql -> head(sql, thread));
    }

    private static Optional<ThreadHead> head(Sql sql, ThreadId thread) throws SQLException {
        return sql.first(
                "SELECT head, head_at, version, members FROM threads WHERE thread_id = ?",
                row -> new ThreadHead(row.getLong(1), Clock.ofMicros(row.getLong(2)), row.getLong(3), row.getInt(4)),
                thread.value());
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> info(ThreadId thread) {
        return reader.submit(sql -> sql.first(
                "SELECT charter FROM charters WHERE thread_id = ?",
                row -> Json.read(row.getString(1), ThreadInfo.class),
                thread.value()));
    }

    @Override
    public CompletableFuture<Boolean> replace(ThreadInfo info) {
        return writer.submit(sql -> replace(sql, info));
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> admit(ThreadInfo info, Set<UserId> newcomers) {
        return writer.submit(sql -> {
            Optional<ThreadInfo> joined = head(sql, info.thread()).map(head -> info.joinedAfter(head.seq(), newcomers));
            return joined.isPresent() && replace(sql, joined.get()) ? joined : Optional.empty();
        });
    }

    private static boolean replace(Sql sql, ThreadInfo info) throws SQLException {
        String thread = info.thread().value();
        int changed = info.version() == 1
                ? sql.update(
                        "INSERT OR IGNORE INTO threads VALUES (?, 0, ?, 1, ?)",
                        thread,
                        Clock.micros(info.createdAt()),
                        info.members().size())
                : sql.update(
                        "UPDATE threads SET version = ?1, members = ?2 WHERE thread_id = ?3 AND version = ?1 - 1",
                        info.version(),
                        info.members().size(),
                        thread);
        return changed > 0 && sql.update("INSERT OR REPLACE INTO charters VALUES (?, ?)", thread, Json.write(info)) > 0;
    }

    @Override
    public CompletableFuture<Optional<AppendResult>> append(
            ThreadId thread, long version, List<Draft> drafts, Instant now) {
        return writer.submit(sql -> {
            Optional<ThreadHead> head = head(sql, thread).filter(found -> found.version() == version);
            if (head.isEmpty()) {
                return Optional.empty();
            }
            Map<String, Long> known = new HashMap<>();
            for (Draft draft : drafts) {
                sql.first(
                                "SELECT seq FROM messages WHERE thread_id = ? AND client_key = ?",
                                row -> row.getLong(1),
                                thread.value(),
                                draft.key())
                        .ifPresent(seq -> known.put(draft.key(), seq));
            }
            AppendResult plan = AppendResult.plan(thread, head.get(), known, drafts, now);
            for (Message message : plan.fresh()) {
                sql.update(
                        "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)",
                        thread.value(),
                        message.seq(),
                        plan.keyOf(message, drafts),
                        requireNonNull(message.from()).value(),
                        Clock.micros(message.at()),
                        message.text());
            }
            if (!plan.fresh().isEmpty()) {
                sql.update(
                        "UPDATE threads SET head = ?, head_at = ? WHERE thread_id = ?",
                        plan.last().seq(),
                        Clock.micros(plan.last().at()),
                        thread.value());
            }
            return Optional.of(plan);
        });
    }

    @Override
    public CompletableFuture<List<Message>> messages(ThreadId thread, long first, long last) {
        return reader.submit(sql -> sql.query(
                "SELECT seq, sender, text, at FROM messages WHERE thread_id = ? AND seq BETWEEN ? AND ? ORDER BY seq",
                row -> new Message(
                        thread,
                        row.getLong(1),
                        Optional.ofNullable(row.getString(2)).map(UserId::new).orElse(null),
                        row.getString(3),
                        Clock.ofMicros(row.getLong(4))),
                thread.value(),
                first,
                last));
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, UserId sender) {
        return writer.run(sql -> sql.update(
                "UPDATE messages SET sender = NULL, text = '' WHERE thread_id = ? AND sender = ?",
                thread.value(),
                sender.value()));
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, long seq) {
        return writer.run(sql -> sql.update(
                "UPDATE messages SET sender = NULL, text = '' WHERE thread_id = ? AND seq = ?", thread.value(), seq));
    }

    @Override
    public CompletableFuture<Void> markRead(UserId user, ThreadId thread, ThreadInfo.ThreadMember member, long seq) {
        return writer.run(sql -> sql.update(
                "INSERT INTO user_threads VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET read_seq = ?3 WHERE read_seq < ?3",
                user.value(),
                thread.value(),
                seq));
    }

    @Override
    public CompletableFuture<Void> markLeft(UserId user, ThreadId thread, Instant joinedBy, long messages) {
        // This skips a user who is a member now. If they join later, the trigger "seated" clears the mark.
        return writer.run(sql -> sql.update("""
                UPDATE user_threads SET read_seq = ?3 WHERE user_id = ?1 AND thread_id = ?2 AND NOT EXISTS (
                    SELECT 1 FROM charters, json_each(charter, '$.members') WHERE thread_id = ?2 AND key = ?1)""", user.value(), thread.value(), LEFT));
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user, int most) {
        return listed(user, "LIMIT ?", most);
    }

    @Override
    public CompletableFuture<List<ThreadId>> currentThreadsOf(UserId user, int most) {
        return listed(user, "AND read_seq >= 0 LIMIT ?", most).thenApply(rows -> List.copyOf(rows.keySet()));
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> readPositions(UserId user, List<ThreadId> threads) {
        return listed(user, "AND thread_id IN (SELECT value FROM json_each(?))", Json.write(threads));
    }

    private CompletableFuture<Map<ThreadId, Long>> listed(UserId user, String clause, Object value) {
        return reader.submit(sql -> sql
                .query(
                        "SELECT thread_id, read_seq FROM user_threads WHERE user_id = ? " + clause,
                        row -> Map.entry(new ThreadId(row.getString(1)), row.getLong(2)),
                        user.value(),
                        value)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public CompletableFuture<Void> forgetThreadsOf(UserId user) {
        return writer.run(sql -> sql.update("DELETE FROM user_threads WHERE user_id = ?", user.value()));
    }
}
