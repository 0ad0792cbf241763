package dev.muster.core.erasure;

import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * The live store's copy of the fences that closed in the last day, for a writer that has yet to hear of one. While a user
 * is fenced there, every step on their leases, account and position leaves nothing behind.
 */
public interface LiveFenceStore {
    int slotOf(UserId user);

    /** Adds a closed fence, or removes a reopened one. */
    CompletableFuture<Void> set(String salt, Fence fence);

    /** Writes nothing. */
    CompletableFuture<Boolean> isFenced(UserId user);
}
