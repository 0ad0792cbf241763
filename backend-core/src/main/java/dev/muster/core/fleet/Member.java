package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.time.Instant;

/**
 * A node as the registry lists it. It stays listed after its end, until it has been reaped.
 *
 * @param lastBeat by the store's clock
 * @param fleetLease how long it may be silent before it counts as dead
 * @param presenceLease the length of the leases that it gives its devices
 * @param left whether it said goodbye
 */
public record Member(NodeId id, Instant lastBeat, Duration fleetLease, Duration presenceLease, boolean left) {
    public boolean isAliveAt(Instant storeTime) {
        return !left && !storeTime.isAfter(lastBeat.plus(fleetLease));
    }
}
