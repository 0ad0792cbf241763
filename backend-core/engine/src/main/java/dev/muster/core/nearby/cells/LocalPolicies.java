package dev.muster.core.nearby.cells;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** The policies as this node last read them. */
@LoopConfined
public final class LocalPolicies {
    private final Clock clock;
    private final Duration trustedFor;
    private Policies policies = Policies.NONE;
    private long trustedUntilNanos;

    /** {@code trustedFor} must be shorter than the silence after which the coordinator stops waiting for a node. */
    public LocalPolicies(Clock clock, Duration trustedFor) {
        this.clock = clock;
        this.trustedFor = trustedFor;
        trustedUntilNanos = clock.nanos();
    }

    public Policies policies() {
        return policies;
    }

    void read(Policies stored, long askedNanos) {
        policies = stored;
        trustedUntilNanos = askedNanos + trustedFor.toNanos();
    }

    public Set<CellMode> toSubscribe(String cell) {
        return policies.of(cell).modes();
    }

    /**
     * If this copy is too old to trust, the policies may have changed without this node, so it publishes in every mode.
     */
    public Set<CellMode> toPublish(String cell) {
        return clock.nanos() - trustedUntilNanos < 0 ? toSubscribe(cell) : EnumSet.allOf(CellMode.class);
    }
}
