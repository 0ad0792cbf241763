package dev.muster.core.ops;

import dev.muster.core.model.Finding;
import dev.muster.core.model.UserId;
import dev.muster.core.model.Worded;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's progress or result. All counts are of accounts.
 *
 * @param applied false for a dry run
 * @param findings has every finding, with 0 for those not found
 * @param samples the first few users with each finding
 * @param online accounts that the leases show as online: the totals when no node is alive to give them
 * @param problem why the sweep is incomplete
 */
public record SweepReport(
        boolean applied,
        Phase phase,
        Instant startedAt,
        @Nullable Instant endedAt,
        long checked,
        long repaired,
        Map<Finding, Long> findings,
        Map<Finding, List<UserId>> samples,
        long online,
        long away,
        List<Segment> segments,
        @Nullable String problem) {

    public enum Phase implements Worded {
        RUNNING,
        PAUSED,
        DONE,
        ABORTED,
        /** It ended, but a store failed for some of it. */
        INCOMPLETE
    }

    /** One segment. Its progress goes from 0 to 1, which it reaches only when the segment is done. */
    public record Segment(
            String id,
            double progress,
            long checked,
            @Nullable String problem) {}
}
