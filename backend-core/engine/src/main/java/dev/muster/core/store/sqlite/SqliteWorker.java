package dev.muster.core.store.sqlite;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.model.Unavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One SQLite connection and the thread that owns it. The writing worker runs all waiting jobs in one transaction, so
 * that many writes share one flush to the disk. It completes none of them before the commit.
 */
final class SqliteWorker implements AutoCloseable {
    private static final int MAX_WAITING = 100_000;
    private static final int MAX_BATCH = 1_000;

    /** Work on the database. */
    interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    private record Job<T>(Work<T> work, CompletableFuture<T> result) {
        /** Does the work, and returns what will complete its future after the commit. */
        Runnable run(Sql sql) throws SQLException {
            T value = work.run(sql);
            return () -> result.complete(value);
        }
    }

    private final Sql sql;
    private final boolean writes;
    private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final ExecutorService thread;
    private final AtomicBoolean due = new AtomicBoolean();

    SqliteWorker(Connection connection, boolean writes) {
        this.sql = new Sql(connection);
        this.writes = writes;
        thread = Executors.newSingleThreadExecutor(DaemonThreads.named(writes ? "sqlite-write" : "sqlite-read"));
    }

    <T> CompletableFuture<T> submit(Work<T> work) {
        Job<T> job = new Job<>(work, new CompletableFuture<>());
        synchronized (thread) {
            if (thread.isShutdown()) {
                return failedFuture(new Unavailable("SQLite is closed."));
            } else if (!waiting.offer(job)) {
                return failedFuture(new Unavailable("SQLite has " + MAX_WAITING + " calls waiting already."));
            } else if (!due.getAndSet(true)) {
                thread.execute(this::drain);
            }
        }
        return job.result();
    }

    <T> CompletableFuture<Void> run(Work<T> work) {
        return submit(work).thenRun(() -> {});
    }

    private void drain() {
        due.set(false);
        List<Job<?>> batch = new ArrayList<>();
        while (waiting.drainTo(batch, writes ? MAX_BATCH : 1) > 0) {
            try {
                run(batch).forEach(Runnable::run);
            } catch (SQLException | RuntimeException e) {
                Unavailable failure = new Unavailable("SQLite failed: " + e.getMessage(), e);
                batch.forEach(job -> job.result().completeExceptionally(failure));
            }
            batch.clear();
        }
    }

    private List<Runnable> run(List<Job<?>> batch) throws SQLException {
        Work<List<Runnable>> all = database -> {
            List<Runnable> answers = new ArrayList<>();
            for (Job<?> job : batch) {
                answers.add(job.run(database));
            }
            return answers;
        };
        return writes ? sql.transaction(all) : all.run(sql);
    }

    @Override
    public void close() {
        synchronized (thread) {
            if (thread.isShutdown()) {
                return;
            }
            thread.execute(sql::close);
            thread.shutdown();
        }
        DaemonThreads.awaitEnd(thread);
    }
}
