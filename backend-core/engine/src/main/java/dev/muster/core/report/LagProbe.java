package dev.muster.core.report;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Measures how late a node's slowest loop is, without a gap: a timer is always pending, and then a task on each loop. So a pause of
 * the whole process is seen, once, as is a long task or a backlog on any loop, whenever it comes.
 */
@LoopConfined
public final class LagProbe {
    private static final Duration EVERY = ofMillis(100);

    private final Loop loop;
    private final List<Loop> all;
    private final Timings timings;
    private @Nullable Long stalledNanos;

    /** It runs on the first of the loops. */
    public LagProbe(List<Loop> all, Timings timings) {
        loop = all.get(0);
        this.all = all;
        this.timings = timings;
    }

    public void start() {
        long due = loop.clock().nanos() + EVERY.toNanos();
        loop.schedule(
                EVERY,
                () -> loop.when(
                        Futures.each(
                                all,
                                each -> each.call(
                                        () -> completedFuture(each.clock().nanos() - due))),
                        lags -> {
                            Duration lag = Duration.ofNanos(Collections.max(lags));
                            timings.record(Timing.LOOP_LAG, lag);
                            if (lag.compareTo(Timing.LOOP_LAG.slowFrom()) >= 0) {
                                stalledNanos = loop.clock().nanos();
                            }
                            start();
                        },
                        Futures::logUnexpected));
    }

    public boolean hasStalledWithin(Duration time) {
        return stalledNanos != null && loop.clock().nanos() - stalledNanos < time.toNanos();
    }
}
