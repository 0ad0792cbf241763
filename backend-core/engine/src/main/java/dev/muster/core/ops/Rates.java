package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fleet's figures over some time, oldest first. A step in which no node wrote has no point.
 *
 * @param step 10 s for up to two hours of figures, and otherwise 5 min
 * @param truncated true if the range has more than one answer holds, so that the oldest steps are left out; otherwise null
 */
@SchemaName("Rates")
public record Rates(
        Duration step, List<Sample> points, @Nullable Boolean truncated) {
    /** One step. {@code heartbeats} and {@code pushes} are per second, and the last three are totals over the step. */
    @SchemaName("RatesPoint")
    public record Sample(
            Instant at,
            long connections,
            double heartbeats,
            double pushes,
            long failedHeartbeats,
            long flaps,
            long expired) {}
}
