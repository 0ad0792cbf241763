package dev.muster.core.threads;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Where a user's devices are connected. */
public interface RouteLookup {
    /** None for a user who is offline. */
    CompletableFuture<Set<NodeId>> of(UserId user);
}
