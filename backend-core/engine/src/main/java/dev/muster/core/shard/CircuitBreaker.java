package dev.muster.core.shard;

import dev.muster.core.model.Unavailable;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;

/**
 * Lists the shards that do not answer, so that a call to one fails at once and does not wait for its timeout. A node's
 * {@code StoreMonitor} sets it. Any thread may read it.
 */
public final class CircuitBreaker {
    private volatile Map<Shard, Unavailable> open = Map.of();

    /** Replaces the list. Each shard's calls will fail with the error given for it. */
    public void openFor(Map<Shard, Unavailable> silent) {
        open = Map.copyOf(silent);
    }

    /** The error for a call to this slot, if its shard is listed. The slot is worked out only if some shard is. */
    public Optional<Unavailable> refusal(IntSupplier slot) {
        Map<Shard, Unavailable> now = open;
        if (now.isEmpty()) {
            return Optional.empty();
        }
        int wanted = slot.getAsInt();
        return now.entrySet().stream()
                .filter(shard -> shard.getKey().holds(wanted))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Lets the calls that this makes at once reach every shard, as a trial. Only the thread that sets the list may use it. */
    public void halfOpenFor(Runnable calls) {
        Map<Shard, Unavailable> listed = open;
        open = Map.of();
        try {
            calls.run();
        } finally {
            open = listed;
        }
    }

    public boolean isOpen(int slot) {
        return refusal(() -> slot).isPresent();
    }
}
