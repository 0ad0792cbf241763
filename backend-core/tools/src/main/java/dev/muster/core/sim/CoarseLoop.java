package dev.muster.core.sim;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import java.time.Duration;

/**
 * A loop whose timers fire together, at the next multiple of a step. A crowd on it sends its frames in small bursts, so
 * the nodes that share its machine wake, and commit, far less often.
 */
record CoarseLoop(Loop loop, Duration step) implements Loop {
    @Override
    public Clock clock() {
        return loop.clock();
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        return loop.schedule(
                delay.plusNanos(Math.floorMod(-(clock().nanos() + delay.toNanos()), step.toNanos())), task);
    }
}
