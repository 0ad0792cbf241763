package dev.muster.core.simulation;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.testing.LoopCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** A node's main loop and clock. The process can be frozen or killed, and its wall clock can be skewed. */
public final class SimulatedProcess implements Loop, Clock {
    private final VirtualTime time;
    private final Duration skew;
    private final RandomGenerator random;
    private final Map<Object, Runnable> timers = new LinkedHashMap<>();
    private final Deque<Runnable> deferred = new ArrayDeque<>();
    private boolean frozen;
    private boolean dead;
    private boolean cutOff;

    SimulatedProcess(VirtualTime time, Duration skew, RandomGenerator random) {
        this.random = random;
        this.time = time;
        this.skew = skew;
    }

    public void kill() {
        dead = true;
    }

    public void freeze(Duration length) {
        frozen = true;
        time.after(length, () -> {
            while (!deferred.isEmpty() && !dead) {
                deferred.remove().run();
            }
            frozen = false;
        });
    }

    boolean isRunning() {
        return !dead && !frozen;
    }

    /** Whether it cannot reach the live store. */
    boolean isCutOff() {
        return cutOff;
    }

    void setCutOff(boolean value) {
        cutOff = value;
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    /** Virtual time has one thread. */
    @Override
    public Executor background() {
        return task -> execute(() -> LoopCheck.run(null, task));
    }

    boolean isDead() {
        return dead;
    }

    /** Returns the number of timers that have neither fired nor been cancelled. */
    public int timers() {
        return timers.size();
    }

    /** Returns the class that set each of those timers. */
    List<String> timerOwners() {
        return timers.values().stream()
                .map(task -> task.getClass().getName().replaceAll(".*\\.|\\$.*", ""))
                .toList();
    }

    @Override
    public Instant now() {
        return time.now().plus(skew);
    }

    @Override
    public long nanos() {
        return time.nanos();
    }

    @Override
    public Clock clock() {
        return this;
    }

    @Override
    public void execute(Runnable task) {
        time.after(Duration.ZERO, () -> run(this, task));
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        return schedule(delay, task, due -> run(this, due));
    }

    Timer schedule(Duration delay, Runnable task, Executor loop) {
        Object key = new Object();
        timers.put(key, task);
        time.after(delay, () -> {
            if (timers.containsKey(key)) {
                loop.execute(() -> {
                    if (timers.remove(key) != null) {
                        task.run();
                    }
                });
            }
        });
        return () -> timers.remove(key);
    }

    void run(Loop loop, Runnable task) {
        if (frozen) {
            deferred.add(() -> LoopCheck.run(loop, task));
        } else if (!dead) {
            LoopCheck.run(loop, task);
        }
    }
}
