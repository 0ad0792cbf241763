package dev.muster.console;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Timer;
import java.util.concurrent.locks.LockSupport;
import javafx.application.Platform;

/** Runs tasks on the JavaFX thread, but its timers fire only when {@link #advance} moves its clock. */
final class FastForwardLoop implements Loop, Clock {
    private static final Duration STEP = ofSeconds(1);
    /** The real time to wait after each simulated second, so that its polls can finish. */
    private static final long PAUSE_NANOS = 2_000_000;

    private record Task(long due, Runnable work) {}

    private final Instant start = Instant.now();
    private final Queue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(Task::due));
    private volatile long nanos;

    void advance(Duration time) {
        for (long step = 0; step < time.dividedBy(STEP); step++) {
            ConsoleDriver.onFx(this::step);
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private long step() {
        long now = nanos + STEP.toNanos();
        nanos = now;
        while (!tasks.isEmpty() && tasks.peek().due() <= now) {
            tasks.remove().work().run();
        }
        return now;
    }

    @Override
    public Clock clock() {
        return this;
    }

    @Override
    public Instant now() {
        return start.plusNanos(nanos);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public void execute(Runnable task) {
        Platform.runLater(task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable work) {
        Task task = new Task(nanos + delay.toNanos(), work);
        tasks.add(task);
        return () -> tasks.remove(task);
    }
}
