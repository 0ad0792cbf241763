package dev.muster.core.ops;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of devices.
 *
 * @param node only those of the node with this name
 * @param state only those in this state; {@code OFFLINE} gives those whose lease has run out but is not yet settled
 * @param expiring only those that have missed a heartbeat or are in their grace period, soonest first, in one page
 * @param size at most 500, and a hint: a page may hold somewhat more or fewer
 * @param cursor from the page before; null for the first
 */
public record LeaseQuery(
        @Param(value = "node", about = "Only this node's") @Nullable
        String node,

        @Param(value = "state", about = "Only those that are online, away or offline") @Nullable
        State state,

        @Param(value = "expiring", about = "Only those whose heartbeat is late")
        boolean expiring,

        @Param(value = "size", about = "The most to give", byDefault = 100, max = LeaseQuery.MAX_SIZE)
        int size,

        @Param(value = "cursor", about = "The next of the page before") @Nullable
        String cursor) {
    static final int MAX_SIZE = 500;

    public LeaseQuery {
        if (size < 1 || size > MAX_SIZE) {
            throw Refusal.badInput("size must be between 1 and " + MAX_SIZE + ".");
        }
    }
}
