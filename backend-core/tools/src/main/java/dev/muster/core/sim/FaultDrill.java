package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;

import dev.muster.core.drills.DrillRun;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A fault, as the crowd experiences it. It ends when the fault is over, every device is back, and a wrong push has had
 * time to arrive.
 */
@LoopConfined
final class FaultDrill implements RunningDrill {
    /** After this long, it reports the devices that are still not back and ends. */
    private static final Duration OVERRUN = ofSeconds(90);

    private final Faults.Fault fault;
    private final Duration length;
    private final Duration lastPushes;
    private final Observation seen;
    private final Function<Observation, String> figures;
    private @Nullable Duration allBackAt;

    /**
     * @param length how long the fault is expected to last
     * @param lastPushes how long after a change its push may arrive
     */
    FaultDrill(
            Faults.Fault fault,
            Duration length,
            Duration lastPushes,
            Observation seen,
            Function<Observation, String> figures) {
        this.fault = fault;
        this.length = length;
        this.lastPushes = lastPushes;
        this.seen = seen;
        this.figures = figures;
    }

    @Override
    public String sentence() {
        return fault.sentence();
    }

    @Override
    public DrillRun advance(Instant began, Duration elapsed) {
        String stage = fault.stage();
        if (fault.over().isDone()) {
            Futures.join(fault.over());
            if (allBackAt == null && (seen.stillCutOff() == 0 || elapsed.compareTo(length.plus(OVERRUN)) > 0)) {
                allBackAt = elapsed;
            }
            if (allBackAt != null && elapsed.compareTo(allBackAt.plus(lastPushes)) >= 0) {
                return new DrillRun(began, DrillRun.Phase.DONE, 1, "", figures.apply(seen));
            }
            stage = allBackAt == null ? "Devices are reconnecting" : "Waiting for the last pushes";
        }
        return new DrillRun(
                began,
                DrillRun.Phase.RUNNING,
                RunningDrill.progress(elapsed, length.plus(lastPushes)),
                stage,
                figures.apply(seen));
    }
}
