package dev.muster.core.shard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One shard's waiting work. Only so many jobs run at once, which keeps the store's own queue short for the writes that
 * never wait. The priorities take turns, until one of them is late: then the most important late one goes first. A job
 * that has waited too long is shed.
 */
@LoopConfined
final class AdmissionQueue {
    private static final int AT_ONCE = 64;
    private static final long LATE_NANOS = ofMillis(25).toNanos();

    /** A queue that has not been empty for this long is overloaded. */
    private static final long OVERLOADED_NANOS = ofSeconds(1).toNanos();

    private static final Duration SHED_EVERY = ofMillis(50);

    private record Job<T>(Supplier<CompletableFuture<T>> work, CompletableFuture<T> result, long sinceNanos) {}

    /** The jobs of one priority, oldest first. */
    private static final class Line {
        final Priority priority;
        final Deque<Job<?>> jobs = new ArrayDeque<>();
        long emptyNanos;

        Line(Priority priority) {
            this.priority = priority;
        }

        long waited(long now) {
            return jobs.isEmpty() ? 0 : now - jobs.element().sinceNanos();
        }

        long maxWait(long now) {
            return priority.maxWaitNanos(now - emptyNanos > OVERLOADED_NANOS);
        }
    }

    private final Loop loop;
    private final Telemetry telemetry;
    private final List<Line> lines = Stream.of(Priority.values()).map(Line::new).toList();
    private int running;
    private int waiting;
    private int turn;
    private boolean shedDue;

    AdmissionQueue(Loop loop, Telemetry telemetry) {
        this.loop = loop;
        this.telemetry = telemetry;
    }

    @SuppressWarnings("EnumOrdinal") // The lines are made from the enum's values.
    <T> CompletableFuture<T> run(Priority priority, Supplier<CompletableFuture<T>> work) {
        long now = loop.clock().nanos();
        Job<T> job = new Job<>(work, new CompletableFuture<>(), now);
        if (running < AT_ONCE && waiting == 0) {
            start(job);
        } else {
            Line line = lines.get(priority.ordinal());
            line.emptyNanos = line.jobs.isEmpty() ? now : line.emptyNanos;
            line.jobs.add(job);
            countWaiting(1);
            shedSoon();
        }
        return job.result();
    }

    /** Whether some job has waited for longer than it would on a node with time to spare. */
    boolean isLate() {
        return firstLate(loop.clock().nanos()).isPresent();
    }

    private <T> void start(Job<T> job) {
        running++;
        loop.when(
                Futures.attempt(job.work()),
                value -> end(() -> job.result().complete(value)),
                failure -> end(() -> job.result().completeExceptionally(failure)));
    }

    private void end(Runnable answer) {
        running--;
        if (waiting > 0) {
            long now = loop.clock().nanos();
            shed(now);
            while (running < AT_ONCE && waiting > 0) {
                countWaiting(-1);
                start(firstLate(now).orElseGet(this::nextInTurn).jobs.remove());
            }
        }
        answer.run();
    }

    private Optional<Line> firstLate(long now) {
        return lines.stream().filter(line -> line.waited(now) > LATE_NANOS).findFirst();
    }

    private Line nextInTurn() {
        do {
            turn = (turn + 1) % lines.size();
        } while (lines.get(turn).jobs.isEmpty());
        return lines.get(turn);
    }

    /** On a shard that has stopped answering no job ends, so a timer does the shedding. */
    private void shedSoon() {
        if (!shedDue && waiting > 0) {
            shedDue = true;
            loop.schedule(SHED_EVERY, () -> {
                shedDue = false;
                shed(loop.clock().nanos());
                shedSoon();
            });
        }
    }

    private void shed(long now) {
        for (Line line : lines) {
            while (line.waited(now) > line.maxWait(now)) {
                Job<?> job = line.jobs.remove();
                countWaiting(-1);
                telemetry.count(line.priority.shed());
                loop.execute(() -> job.result().completeExceptionally(Scheduler.overloaded(loop)));
            }
        }
    }

    private void countWaiting(int by) {
        waiting += by;
        telemetry.move(Level.WORK_WAITING, by);
    }
}
