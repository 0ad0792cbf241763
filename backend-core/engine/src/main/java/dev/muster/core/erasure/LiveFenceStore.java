package dev.muster.core.erasure;

import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * The live store's copy of the last day's fences. It stops a node that has not yet heard of an erasure: while a user is
 * fenced here, no operation on their leases, account or position stores anything.
 */
public interface LiveFenceStore {
    int slotOf(UserId user);

    /** Adds a closed fence, or removes a reopened one. */
    CompletableFuture<Void> set(String salt, Fence fence);

    /** Writes nothing. */
    CompletableFuture<Boolean> isFenced(UserId user);
}
