package dev.muster.core.fleet;

import dev.muster.core.model.SchemaName;

/**
 * How far a node's drain has come, in connections.
 *
 * @param remaining still open here
 * @param waiting closed, with a lease that still lives and no new connection yet
 * @param backElsewhere connected to another node since
 * @param neverReturned whose lease ran out, as it should for a client that has gone
 * @param falseOfflines whose user showed as offline while the lease should still have lived; it must be 0
 */
@SchemaName("DrainProgress")
public record DrainProgress(long remaining, long waiting, long backElsewhere, long neverReturned, long falseOfflines) {
    public DrainProgress plus(DrainProgress other) {
        return new DrainProgress(
                remaining + other.remaining,
                waiting + other.waiting,
                backElsewhere + other.backElsewhere,
                neverReturned + other.neverReturned,
                falseOfflines + other.falseOfflines);
    }

    public boolean isSafeToStop() {
        return remaining == 0;
    }

    public String words() {
        return remaining + " remaining, " + backElsewhere + " back elsewhere, " + waiting + " on their way, "
                + neverReturned + " gone, " + falseOfflines + " false offlines.";
    }
}
