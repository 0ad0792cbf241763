package dev.muster.core.ops;

import dev.muster.core.model.Cause;
import dev.muster.core.model.SchemaName;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The leases that living nodes hold.
 *
 * @param lease the longest lease that any node gives
 * @param timeLeft counts of leases in equal steps of time left, from none to {@code lease}
 * @param perSecond takes and ends by cause; a cause that is absent did not occur
 * @param failedPerSecond heartbeats that the store did not take
 */
@SchemaName("LeaseStats")
public record LeaseStats(
        Duration lease,
        List<Long> timeLeft,
        double renewedPerSecond,
        double failedPerSecond,
        Map<Cause, Double> perSecond) {}
