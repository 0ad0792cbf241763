package dev.muster.core.report;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Measures how late the loop is, without a gap: a timer is always pending, and then a task. So a pause of the whole process is
 * seen, as is a long task or a backlog, whenever it comes.
 */
@LoopConfined
public final class LagProbe {
    private static final Duration EVERY = ofMillis(100);

    private final Loop loop;
    private final Timings timings;
    private @Nullable Long stalledNanos;

    public LagProbe(Loop loop, Timings timings) {
        this.loop = loop;
        this.timings = timings;
    }

    public void start() {
        long due = loop.clock().nanos() + EVERY.toNanos();
        loop.schedule(
                EVERY,
                () -> loop.execute(() -> {
                    long now = loop.clock().nanos();
                    Duration lag = Duration.ofNanos(now - due);
                    timings.record(Timing.LOOP_LAG, lag);
                    if (lag.compareTo(Timing.LOOP_LAG.slowFrom()) >= 0) {
                        stalledNanos = now;
                    }
                    start();
                }));
    }

    public boolean hasStalledWithin(Duration time) {
        return stalledNanos != null && loop.clock().nanos() - stalledNanos < time.toNanos();
    }
}
