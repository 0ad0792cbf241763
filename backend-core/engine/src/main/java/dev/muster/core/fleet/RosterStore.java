package dev.muster.core.fleet;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * Each node's <b>roster</b>: the connections and watches that it has put into the live store, listed so that a survivor
 * can clean up after it. Every write is safe to repeat.
 */
public interface RosterStore {
    /** One connection of a node. */
    record ConnectedDevice(UserId user, DeviceId device, long connection) {}

    CompletableFuture<Void> add(NodeId node, ConnectedDevice entry);

    CompletableFuture<Void> remove(NodeId node, ConnectedDevice entry);

    /** One page of the connections. The size is a hint: a page may hold somewhat more or fewer. */
    CompletableFuture<Page<ConnectedDevice>> connections(NodeId node, String cursor, int size);

    CompletableFuture<Void> addWatch(NodeId node, UserId watched);

    CompletableFuture<Void> removeWatch(NodeId node, UserId watched);

    CompletableFuture<Page<UserId>> watches(NodeId node, String cursor, int size);
}
