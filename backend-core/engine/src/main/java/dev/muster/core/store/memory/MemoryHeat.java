package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.nearby.heat.HeatStore;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

final class MemoryHeat implements HeatStore {
    private final Clock clock;
    private final Map<String, Map<NodeId, Expiring<Map<String, Long>>>> parents = new HashMap<>();

    MemoryHeat(Clock clock) {
        this.clock = clock;
    }

    @Override
    public synchronized CompletableFuture<Void> put(
            String parent, NodeId node, Map<String, Long> counts, Duration keep) {
        Instant now = clock.now();
        Map<NodeId, Expiring<Map<String, Long>>> byNode = parents.computeIfAbsent(parent, first -> new HashMap<>());
        byNode.put(node, new Expiring<>(Map.copyOf(counts), now.plus(keep)));
        byNode.values().removeIf(held -> held.isOverAt(now) || held.value().isEmpty());
        if (byNode.isEmpty()) {
            parents.remove(parent);
        }
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Map<NodeId, Map<String, Long>>> read(String parent) {
        Instant now = clock.now();
        Map<NodeId, Map<String, Long>> current = new HashMap<>();
        parents.getOrDefault(parent, Map.of()).forEach((node, held) -> {
            if (!held.isOverAt(now)) {
                current.put(node, held.value());
            }
        });
        return completedFuture(current);
    }

    synchronized void clear() {
        parents.clear();
    }
}
