package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

final class MemoryRosters implements RosterStore {
    private final Lists<ConnectedDevice> connections = new Lists<>();
    private final Lists<UserId> watches = new Lists<>();

    @Override
    public CompletableFuture<Void> add(NodeId node, ConnectedDevice entry) {
        return connections.put(node, key(entry), entry);
    }

    @Override
    public CompletableFuture<Void> remove(NodeId node, ConnectedDevice entry) {
        return connections.remove(node, key(entry));
    }

    @Override
    public CompletableFuture<Page<ConnectedDevice>> connections(NodeId node, String cursor, int size) {
        return connections.page(node, cursor, size);
    }

    @Override
    public CompletableFuture<Void> addWatch(NodeId node, UserId watched) {
        return watches.put(node, key(watched), watched);
    }

    @Override
    public CompletableFuture<Void> removeWatch(NodeId node, UserId watched) {
        return watches.remove(node, key(watched));
    }

    @Override
    public CompletableFuture<Page<UserId>> watches(NodeId node, String cursor, int size) {
        return watches.page(node, cursor, size);
    }

    void clear() {
        connections.clear();
        watches.clear();
    }

    // A key doubles as a cursor. The letter makes each one sort after the cursor of the first page.
    private static String key(ConnectedDevice entry) {
        return "c" + entry.connection();
    }

    private static String key(UserId watched) {
        return "u" + watched;
    }

    /** A sorted list for each node. */
    private static final class Lists<T> {
        private final Map<NodeId, NavigableMap<String, T>> byNode = new HashMap<>();

        synchronized CompletableFuture<Void> put(NodeId node, String key, T item) {
            byNode.computeIfAbsent(node, id -> new TreeMap<>()).put(key, item);
            return Futures.done();
        }

        synchronized CompletableFuture<Void> remove(NodeId node, String key) {
            NavigableMap<String, T> items = byNode.get(node);
            if (items != null && items.remove(key) != null && items.isEmpty()) {
                byNode.remove(node);
            }
            return Futures.done();
        }

        synchronized CompletableFuture<Page<T>> page(NodeId node, String cursor, int size) {
            NavigableMap<String, T> items = byNode.getOrDefault(node, Collections.emptyNavigableMap());
            List<String> keys = items.tailMap(cursor, false).keySet().stream()
                    .limit(size + 1L)
                    .toList();
            List<T> page = keys.stream().limit(size).map(items::get).toList();
            return completedFuture(new Page<>(page, keys.size() > size ? keys.get(size - 1) : null));
        }

        synchronized void clear() {
            byNode.clear();
        }
    }
}
