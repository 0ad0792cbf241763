package dev.muster.core.ops;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of devices.
 *
 * @param node only those of the node with this name
 * @param state only those in this state; {@code OFFLINE} gives those whose lease has run out but is not yet settled
 * @param expiring only those that have missed a heartbeat or are in their grace period, soonest first, in one page
 * @param size at most 500, and a hint: a page may hold somewhat more or fewer
 * @param cursor from the page before; null for the first
 * @param user only this user's, in one page, at a cost that does not depend on where in the list they are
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
        String cursor,

        @Param(value = "user", about = "Only this user's, in one page") @Nullable
        UserId user) {
    static final int MAX_SIZE = 500;

    public LeaseQuery {
        if (size < 1 || size > MAX_SIZE) {
            throw Refusal.badInput("size must be between 1 and " + MAX_SIZE + ".");
        }
    }

    public LeaseQuery(
            @Nullable String node, @Nullable State state, boolean expiring, int size, @Nullable String cursor) {
        this(node, state, expiring, size, cursor, null);
    }
}
