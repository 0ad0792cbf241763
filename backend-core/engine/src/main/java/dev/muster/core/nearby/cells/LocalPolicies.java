package dev.muster.core.nearby.cells;

import dev.muster.core.loop.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** The policies as this node last read them. Its main loop writes them, and every worker reads them. */
public final class LocalPolicies {
    private record Copy(Policies policies, long trustedUntilNanos) {}

    private final Clock clock;
    private final Duration trustedFor;
    private volatile Copy copy;

    /** {@code trustedFor} must be shorter than the silence after which the coordinator stops waiting for a node. */
    public LocalPolicies(Clock clock, Duration trustedFor) {
        this.clock = clock;
        this.trustedFor = trustedFor;
        copy = new Copy(Policies.NONE, clock.nanos());
    }

    public Policies policies() {
        return copy.policies();
    }

    void read(Policies stored, long askedNanos) {
        copy = new Copy(stored, askedNanos + trustedFor.toNanos());
    }

    public Set<CellMode> toSubscribe(String cell) {
        return policies().of(cell).modes();
    }

    /**
     * If this copy is too old to trust, the policies may have changed without this node, so it publishes in every mode.
     */
    public Set<CellMode> toPublish(String cell) {
        Copy latest = copy;
        return clock.nanos() - latest.trustedUntilNanos() < 0
                ? latest.policies().of(cell).modes()
                : EnumSet.allOf(CellMode.class);
    }
}
