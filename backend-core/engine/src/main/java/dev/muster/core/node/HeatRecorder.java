package dev.muster.core.node;

import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.ops.direct.DirectHeat;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** Adds a frame to the map's history at each interval, while this node is the first in the member list. */
@LoopConfined
final class HeatRecorder {
    private final Membership membership;
    private final Duration every;
    private final Loop loop;
    private final SingleFlight<Void> record;

    /** An interval of zero records nothing. */
    HeatRecorder(DirectHeat heat, Membership membership, Duration every, Loop loop, Telemetry telemetry) {
        this.membership = membership;
        this.every = every;
        this.loop = loop;
        record = new SingleFlight<>(
                loop,
                () -> heat.record(membership.clock().now().truncatedTo(ChronoUnit.SECONDS)),
                telemetry.failures(BackgroundWork.STATISTICS));
    }

    void start() {
        if (!every.isZero()) {
            loop.every(every, () -> {
                if (membership.memberList().living().indexOf(membership.self()) == 0) {
                    record.requestIfIdle();
                }
            });
        }
    }
}
