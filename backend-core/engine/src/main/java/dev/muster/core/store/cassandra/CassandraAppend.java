package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.threads.AppendResult;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadHead;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Appends messages to a thread, with as many conditional batches as it takes. A batch applies only if the head is the
 * one that it was planned for, and none of its message keys exists. A batch that does not apply returns the current
 * head and keys, which is all that the next plan needs. So after a timeout the batch is simply sent again: if the first
 * one landed, the second finds its keys.
 */
final class CassandraAppend {
    static final int MAX_ROUNDS = 100;
    private static final int MAX_TIMEOUTS = 3;

    private final Cql cql;
    private final ThreadId thread;
    private final long version;
    private final List<Draft> drafts;
    private final Instant now;
    private final Map<String, Long> known = new HashMap<>();
    /** The plans whose outcome is unknown. */
    private final List<AppendResult> inDoubt = new ArrayList<>();

    private int rounds;

    CassandraAppend(Cql cql, ThreadId thread, long version, List<Draft> drafts, Instant now) {
        this.cql = cql;
        this.thread = thread;
        this.version = version;
        this.drafts = drafts;
        this.now = now;
    }

    CompletableFuture<Optional<AppendResult>> at(ThreadHead head) {
        AppendResult plan = AppendResult.plan(thread, head, known, drafts, now);
        if (plan.fresh().isEmpty()) {
            return completedFuture(Optional.of(inDoubt.stream()
                    .filter(tried -> tried.seqs().equals(plan.seqs()))
                    .findFirst()
                    .orElse(plan)));
        } else if (head.version() > version) {
            return completedFuture(Optional.empty());
        } else if (++rounds > MAX_ROUNDS) {
            return failedFuture(new Unavailable("Too many nodes are writing to this thread at once."));
        }
        return cql.batch(statements(head, plan))
                .thenApply(Optional::of)
                .exceptionallyCompose(failure -> {
                    if (Futures.cause(failure) instanceof StoreError) {
                        return failedFuture(failure);
                    }
                    inDoubt.add(plan);
                    return inDoubt.size() < MAX_TIMEOUTS ? completedFuture(Optional.empty()) : failedFuture(failure);
                })
                .thenCompose(answer -> answer.filter(AsyncResultSet::wasApplied).isPresent()
                        ? completedFuture(Optional.of(plan))
                        : at(answer.map(this::learn).orElse(head)));
    }

    private List<CompletableFuture<BoundStatement>> statements(ThreadHead head, AppendResult plan) {
        List<CompletableFuture<BoundStatement>> all = new ArrayList<>();
        all.add(cql.bind(
                "UPDATE thread_log SET head = ?, head_at = ? WHERE thread_id = ? IF head = ? AND version = ?",
                plan.last().seq(),
                Clock.micros(plan.last().at()),
                thread.value(),
                head.seq(),
                version));
        for (Message message : plan.fresh()) {
            all.add(cql.bind(
                    "INSERT INTO thread_log (thread_id, kind, seq, client_key, sender, at, body) VALUES (?, 1, ?, '', ?, ?, ?)",
                    thread.value(),
                    message.seq(),
                    requireNonNull(message.from()).value(),
                    Clock.micros(message.at()),
                    message.text()));
            all.add(cql.bind(
                    "INSERT INTO thread_log (thread_id, kind, seq, client_key, number) VALUES (?, 2, 0, ?, ?) IF NOT EXISTS",
                    thread.value(),
                    plan.keyOf(message, drafts),
                    message.seq()));
        }
        return all;
    }

    private ThreadHead learn(AsyncResultSet refused) {
        List<Row> rows = new ArrayList<>();
        refused.currentPage().forEach(rows::add);
        rows.stream()
                .filter(row -> !row.isNull("number"))
                .forEach(row -> known.put(row.getString("client_key"), row.getLong("number")));
        return CassandraThreads.head(rows.get(0));
    }
}
