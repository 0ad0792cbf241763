package dev.muster.core.presence;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/** The live store's record of which nodes have a connection that watches a user. Both writes are safe to repeat. */
public interface WatcherStore {
    CompletableFuture<Void> add(UserId watched, NodeId node);

    CompletableFuture<Void> remove(UserId watched, NodeId node);
}
