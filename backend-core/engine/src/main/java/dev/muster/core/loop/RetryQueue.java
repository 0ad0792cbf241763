package dev.muster.core.loop;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Background work that is retried until it succeeds, however long a store is unreachable. A limited number of jobs run
 * at a time. A job that fails keeps its slot for a moment, which eases the load on a store that is down, and then goes
 * to the back of the queue. When the queue is full a job is refused and counted, and a sweep or a re-read makes up for
 * it.
 */
@LoopConfined
public final class RetryQueue {
    private static final Logger LOG = LoggerFactory.getLogger(RetryQueue.class);
    private static final int AT_ONCE = 256;
    private static final int CAPACITY = 250_000;

    private record Job<T>(Supplier<CompletableFuture<T>> work, CompletableFuture<T> result, int failures) {}

    private final Loop loop;
    private final Telemetry telemetry;
    private final Deque<Job<?>> waiting = new ArrayDeque<>();
    private final List<Level> levels;
    private final int atOnce;
    private final int capacity;
    private int running;
    private CompletableFuture<Void> emptied = Futures.done();

    public RetryQueue(Loop loop, Telemetry telemetry) {
        this(loop, telemetry, Level.BACKLOG);
    }

    /** Counts its jobs under a gauge of their own. */
    public RetryQueue(Loop loop, Telemetry telemetry, Level level) {
        this(loop, telemetry, level, AT_ONCE, CAPACITY);
    }

    /** With lower limits, for jobs that are each large. */
    public RetryQueue(Loop loop, Telemetry telemetry, Level level, int atOnce, int capacity) {
        this(loop, telemetry, List.of(level), atOnce, capacity);
    }

    /** For jobs that publish. A node waits for these before it says goodbye. */
    public static RetryQueue ofAnnouncements(Loop loop, Telemetry telemetry) {
        return new RetryQueue(loop, telemetry, List.of(Level.BACKLOG, Level.UNANNOUNCED), AT_ONCE, CAPACITY);
    }

    /** As {@link #ofAnnouncements}, for jobs that spend most of their time waiting to be published together. */
    public static RetryQueue ofGatheredAnnouncements(Loop loop, Telemetry telemetry) {
        return new RetryQueue(loop, telemetry, List.of(Level.BACKLOG, Level.UNANNOUNCED), 16 * AT_ONCE, CAPACITY);
    }

    private RetryQueue(Loop loop, Telemetry telemetry, List<Level> levels, int atOnce, int capacity) {
        this.atOnce = atOnce;
        this.capacity = capacity;
        this.levels = levels;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /** The result completes on the loop. It fails only if the job is refused, or fails with anything but an outage. */
    public <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> work) {
        if (waiting.size() >= capacity) {
            telemetry.count(Count.BACKLOG_REFUSED);
            return failedFuture(new Unavailable("Too much background work is waiting."));
        }
        Job<T> job = new Job<>(work, new CompletableFuture<>(), 0);
        levels.forEach(level -> telemetry.move(level, 1));
        emptied = emptied.isDone() ? new CompletableFuture<>() : emptied;
        waiting.add(job);
        startNext();
        return job.result();
    }

    /** As {@link #run}, for a job that nobody waits for. */
    public <T> void add(Supplier<CompletableFuture<T>> work) {
        telemetry.failures(BackgroundWork.QUEUED_JOB).watch(run(work));
    }

    /** Completes when no job is left. */
    public CompletableFuture<Void> emptied() {
        return emptied;
    }

    private void startNext() {
        while (running < atOnce && !waiting.isEmpty()) {
            running++;
            start(waiting.remove());
        }
    }

    private <T> void start(Job<T> job) {
        loop.when(
                Futures.attempt(job.work()),
                value -> {
                    end();
                    job.result().complete(value);
                },
                failure -> {
                    if (failure instanceof Unavailable) {
                        retry(job);
                    } else {
                        if (RetryPolicy.mayPass(failure)) { // A store has logged its own error.
                            LOG.error("Background work failed for good", failure);
                        }
                        end();
                        job.result().completeExceptionally(failure);
                    }
                });
    }

    private <T> void retry(Job<T> job) {
        telemetry.count(Count.RETRIES);
        Job<T> again = new Job<>(job.work(), job.result(), job.failures() + 1);
        loop.schedule(RetryPolicy.WRITES.jittered(again.failures(), loop.random()), () -> {
            waiting.add(again);
            running--;
            startNext();
        });
    }

    private void end() {
        levels.forEach(level -> telemetry.move(level, -1));
        running--;
        startNext();
        if (running == 0) {
            emptied.complete(null);
        }
    }
}
