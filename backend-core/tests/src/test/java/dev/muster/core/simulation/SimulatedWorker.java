package dev.muster.core.simulation;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * A worker's loop in a simulated process. Its tasks keep their order, but it often falls a little behind, so that they
 * interleave with those of the node's other loops in a way that the seed decides.
 */
final class SimulatedWorker implements Loop {
    private static final long LONGEST_LAG_NANOS = 200_000;

    private final VirtualTime time;
    private final SimulatedProcess process;
    private long freeAt;

    SimulatedWorker(VirtualTime time, SimulatedProcess process) {
        this.time = time;
        this.process = process;
    }

    /** Runs nothing for a while, as when one task takes that long. The node's other loops go on. */
    void stall(Duration length) {
        freeAt = Math.max(freeAt, time.nanos() + length.toNanos());
    }

    @Override
    public Clock clock() {
        return process;
    }

    @Override
    public RandomGenerator random() {
        return process.random();
    }

    @Override
    public Executor background() {
        return process.background();
    }

    @Override
    public void execute(Runnable task) {
        if (freeAt < time.nanos()) {
            freeAt = time.nanos() + (random().nextInt(4) == 0 ? random().nextLong(LONGEST_LAG_NANOS) : 0);
        }
        time.when(freeAt, () -> process.run(this, task));
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        return process.schedule(delay, task, this);
    }
}
