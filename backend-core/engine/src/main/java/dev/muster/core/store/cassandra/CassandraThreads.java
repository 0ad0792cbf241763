package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import dev.muster.core.threads.AppendResult;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadHead;
import dev.muster.core.threads.ThreadInfo;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A thread is one partition of {@code thread_log}, so that one conditional batch can change all of it. The head is in
 * its static columns, and {@code kind} tells its rows apart: the thread's info, the messages, and the messages' keys.
 */
record CassandraThreads(Cql cql) implements ThreadStore {
    private static final String INFO_ROW = "kind = 0 AND seq = 0 AND client_key = ''";

    private static final int BLANKED_AT_ONCE = 64;

    /**
     * A blanked sender is a tombstone, and a read fails at 100,000 of those. So a search reads this many messages at a
     * time.
     */
    private static final int SEARCHED_AT_ONCE = 5_000;

    @Override
    public CompletableFuture<Optional<ThreadHead>> head(ThreadId thread) {
        return cql.first(
                "SELECT DISTINCT head, head_at, version, members FROM thread_log WHERE thread_id = ?",
                CassandraThreads::head,
                thread.value());
    }

    static ThreadHead head(Row row) {
        return new ThreadHead(
                row.getLong("head"),
                Clock.ofMicros(row.getLong("head_at")),
                row.getLong("version"),
                row.getInt("members"));
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> info(ThreadId thread) {
        return cql.first(
                "SELECT body FROM thread_log WHERE thread_id = ? AND " + INFO_ROW,
                row -> Json.read(Cql.text(row, 0), ThreadInfo.class),
                thread.value());
    }

    @Override
    public CompletableFuture<Boolean> replace(ThreadInfo info) {
        String thread = info.thread().value();
        int members = info.members().size();
        return cql.batch(List.of(
                        info.version() == 1
                                ? cql.bind(
                                        "UPDATE thread_log SET head = 0, head_at = ?, version = 1, members = ? WHERE thread_id = ? IF version = NULL",
                                        Clock.micros(info.createdAt()),
                                        members,
                                        thread)
                                : cql.bind(
                                        "UPDATE thread_log SET version = ?, members = ? WHERE thread_id = ? IF version = ?",
                                        info.version(),
                                        members,
                                        thread,
                                        info.version() - 1),
                        body(info)))
                .thenApply(AsyncResultSet::wasApplied);
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> admit(ThreadInfo info, Set<UserId> newcomers) {
        return head(info.thread())
                .thenCompose(head -> head.isEmpty()
                        ? completedFuture(Optional.empty())
                        : admitAfter(head.get().seq(), info, newcomers, CassandraAppend.MAX_ROUNDS));
    }

    /** It competes for the head as an append does. A batch that does not apply returns the current one. */
    private CompletableFuture<Optional<ThreadInfo>> admitAfter(
            long seq, ThreadInfo info, Set<UserId> newcomers, int rounds) {
        ThreadInfo joined = info.joinedAfter(seq, newcomers);
        return cql.batch(List.of(
                        cql.bind(
                                "UPDATE thread_log SET version = ?, members = ? WHERE thread_id = ? IF version = ? AND head = ?",
                                info.version(),
                                info.members().size(),
                                info.thread().value(),
                                info.version() - 1,
                                seq),
                        body(joined)))
                .thenCompose(answer -> {
                    if (answer.wasApplied()) {
                        return completedFuture(Optional.of(joined));
                    }
                    Row now = requireNonNull(answer.one());
                    return now.getLong("version") != info.version() - 1 || rounds == 1
                            ? completedFuture(Optional.empty())
                            : admitAfter(now.getLong("head"), info, newcomers, rounds - 1);
                });
    }

    private CompletableFuture<BoundStatement> body(ThreadInfo info) {
        return cql.bind(
                "UPDATE thread_log SET body = ? WHERE thread_id = ? AND " + INFO_ROW,
                Json.write(info),
                info.thread().value());
    }

    @Override
    public CompletableFuture<Optional<AppendResult>> append(
            ThreadId thread, long version, List<Draft> drafts, Instant now) {
        return head(thread)
                .thenCompose(head -> head.map(new CassandraAppend(cql, thread, version, drafts, now)::at)
                        .orElseGet(() -> completedFuture(Optional.empty())));
    }

    @Override
    public CompletableFuture<Optional<ThreadHead>> prepareAppend(ThreadId thread) {
        return head(thread);
    }

    @Override
    public CompletableFuture<Optional<AppendResult>> appendAfter(
            ThreadHead prepared, ThreadId thread, long version, List<Draft> drafts, Instant now) {
        return new CassandraAppend(cql, thread, version, drafts, now).at(prepared);
    }

    @Override
    public CompletableFuture<List<Message>> messages(ThreadId thread, long first, long last) {
        return cql.all(
                "SELECT seq, sender, body, at FROM thread_log WHERE thread_id = ? AND kind = 1 AND seq >= ? AND seq <= ?",
                row -> new Message(
                        thread,
                        row.getLong(0),
                        Optional.ofNullable(row.getString(1)).map(UserId::new).orElse(null),
                        Cql.text(row, 2),
                        Clock.ofMicros(row.getLong(3))),
                thread.value(),
                first,
                last);
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, UserId sender) {
        return head(thread)
                .thenCompose(head -> Futures.inBatches(
                        LongStream.iterate(
                                        1,
                                        first -> first
                                                <= head.map(ThreadHead::seq).orElse(0L),
                                        first -> first + SEARCHED_AT_ONCE)
                                .boxed()
                                .toList(),
                        1,
                        first -> blank(
                                thread,
                                "seq >= ? AND seq < ? AND sender = ? ALLOW FILTERING",
                                first,
                                first + SEARCHED_AT_ONCE,
                                sender.value())));
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, long seq) {
        return blank(thread, "seq = ?", seq);
    }

    /**
     * A message's write timestamp comes from its Paxos round, by Cassandra's clock. The blanking must be stamped later
     * than that.
     */
    private CompletableFuture<Void> blank(ThreadId thread, String which, Object... values) {
        return cql.all(
                        "SELECT seq, writetime(body) FROM thread_log WHERE thread_id = ? AND kind = 1 AND " + which,
                        row -> Map.entry(row.getLong(0), row.getLong(1)),
                        Stream.concat(Stream.of(thread.value()), Stream.of(values))
                                .toArray())
                .thenCompose(found -> Futures.inBatches(
                        found,
                        BLANKED_AT_ONCE,
                        message -> cql.run(
                                        "UPDATE thread_log USING TIMESTAMP ? SET sender = NULL, body = '' WHERE thread_id = ? AND kind = 1 AND seq = ? AND client_key = ''",
                                        message.getValue() + 1,
                                        thread.value(),
                                        message.getKey())
                                .thenRun(() -> {})));
    }

    /** The position is added to the write's timestamp, so the furthest wins with no read and no Paxos. */
    @Override
    public CompletableFuture<Void> markRead(UserId user, ThreadId thread, ThreadInfo.ThreadMember member, long seq) {
        return list(user, thread, seq, Clock.micros(member.joinedAt()) + seq);
    }

    /**
     * Its timestamp is later than every read position of that membership, and earlier than any of a later one. Nothing
     * is deleted, so no tombstones gather.
     */
    @Override
    public CompletableFuture<Void> markLeft(UserId user, ThreadId thread, Instant joinedBy, long messages) {
        return list(user, thread, LEFT, Clock.micros(joinedBy) + messages + 1);
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user, int most) {
        return listed(user, "LIMIT ?", most);
    }

    @Override
    public CompletableFuture<List<ThreadId>> currentThreadsOf(UserId user, int most) {
        return listed(user, "AND read_seq >= 0 LIMIT ? ALLOW FILTERING", most)
                .thenApply(rows -> List.copyOf(rows.keySet()));
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> readPositions(UserId user, List<ThreadId> threads) {
        return listed(
                user,
                "AND thread_id IN ?",
                threads.stream().map(ThreadId::value).toList());
    }

    static Map.Entry<ThreadId, Long> threadAndNumber(Row row) {
        return Map.entry(new ThreadId(Cql.text(row, 0)), row.getLong(1));
    }

    private CompletableFuture<Void> list(UserId user, ThreadId thread, long readSeq, long timestamp) {
        return cql.run(
                        "INSERT INTO user_threads (user_id, thread_id, read_seq) VALUES (?, ?, ?) USING TIMESTAMP ?",
                        user.value(),
                        thread.value(),
                        readSeq,
                        timestamp)
                .thenRun(() -> {});
    }

    private CompletableFuture<Map<ThreadId, Long>> listed(UserId user, String clause, Object value) {
        return cql.all(
                        "SELECT thread_id, read_seq FROM user_threads WHERE user_id = ? " + clause,
                        CassandraThreads::threadAndNumber,
                        user.value(),
                        value)
                .thenApply(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public CompletableFuture<Void> forgetThreadsOf(UserId user) {
        return new CassandraRows(cql, "user_threads", "read_seq").erase(user);
    }
}
