package dev.muster.core.fleet;

import dev.muster.core.shard.Shard;
import java.time.Duration;

/**
 * A period in which one shard was away or lost writes.
 *
 * @param formerPrimary the shard's primary before it
 * @param length from the last check that found it healthy to the one that found it back
 * @param lostWrites whether it lost data or changed its server; false for a plain outage
 */
public record StoreIncident(Shard shard, String formerPrimary, Duration length, boolean lostWrites) {
    public boolean isFailover() {
        return lostWrites && !formerPrimary.equals(shard.primary());
    }
}
