package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * A node as the registry lists it. A node that has stopped or died stays listed until it has been reaped.
 *
 * @param lastBeat by the store's clock
 * @param fleetLease how long it may be silent before it counts as dead
 * @param presenceLease the length of the leases that it gives its devices
 * @param left whether it said goodbye
 */
public record Member(NodeId id, Instant lastBeat, Duration fleetLease, Duration presenceLease, boolean left) {
    /**
     * How long it may be silent before another node starts to record its devices' last heartbeats. That must happen
     * before their leases run out, so with short leases it is sooner than the node counts as dead.
     */
    public Duration suspectAfter() {
        return Collections.min(List.of(fleetLease, presenceLease.dividedBy(3)));
    }

    /** How long it may be silent before every beat of the others is sure to say so. It is a little before it is suspect. */
    Duration lateAfter() {
        return suspectAfter().multipliedBy(3).dividedBy(4);
    }

    public boolean isSuspectAt(Instant storeTime) {
        return left || storeTime.isAfter(lastBeat.plus(suspectAfter()));
    }

    public boolean isAliveAt(Instant storeTime) {
        return !left && !storeTime.isAfter(lastBeat.plus(fleetLease));
    }

    /** The latest time at which this node can have heard from a device whose lease had run out by {@code storeTime}. */
    public Instant lastHeardOfLeaseOverBy(Instant storeTime) {
        return Collections.min(List.of(lastBeat, storeTime.minus(presenceLease)));
    }
}
