package dev.muster.console.data;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Timer;

/** A loop that runs tasks at once, on a clock that a test moves by hand. */
public final class ManualLoop implements Loop, Clock {
    private final Map<Runnable, Instant> timers = new LinkedHashMap<>();
    private Instant now = Instant.EPOCH;

    public void advance(Duration time) {
        suspend(time);
        Map.copyOf(timers).forEach((task, due) -> {
            if (!due.isAfter(now) && timers.remove(task) != null) {
                task.run();
            }
        });
    }

    /** Simulates a sleeping laptop: the wall clock moves, but no timer fires. */
    public void suspend(Duration time) {
        now = now.plus(time);
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public long nanos() {
        return Duration.between(Instant.EPOCH, now).toNanos();
    }

    @Override
    public Clock clock() {
        return this;
    }

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        timers.put(task, now.plus(delay));
        return () -> timers.remove(task);
    }
}
