package dev.muster.core.store.redis;

import dev.muster.core.model.NodeId;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

record RedisHeat(ShardedRedis redis) implements HeatStore {
    private static final Script PUT = Script.writing("heat", "put-heat");
    private static final Script READ = Script.reading("heat", "read-heat");

    private record Counts(Map<String, Long> users) {}

    @Override
    public CompletableFuture<Void> put(String parent, NodeId node, Map<String, Long> counts, Duration keep) {
        String heat = redis.keys().heat(parent);
        return counts.isEmpty()
                ? redis.run(heat, (commands, key) -> commands.hdel(key, node.toString()))
                : redis.script(
                                PUT,
                                List.of(heat),
                                node,
                                Json.write(new Counts(counts)),
                                keep.toMillis(),
                                LONGEST.toMillis())
                        .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Map<NodeId, Map<String, Long>>> read(String parent) {
        return redis.script(READ, List.of(redis.keys().heat(parent))).thenApply(reply -> {
            Map<NodeId, Map<String, Long>> byNode = new HashMap<>();
            for (ScriptReply field : reply.lists()) {
                NodeId.parse(field.text(0))
                        .ifPresent(node -> byNode.put(
                                node, Json.read(field.text(1), Counts.class).users()));
            }
            return byNode;
        });
    }
}
