package dev.muster.core.faults;

import dev.muster.core.local.LocalRedis;
import io.lettuce.core.MigrateArgs;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds and moves the slots of a real Redis Cluster. */
record Shards(LocalRedis redis) {
    List<Integer> primaries() {
        return redis.primaries();
    }

    int ownerOf(String key) {
        int slot = SlotHash.getSlot(key);
        return redis.on(
                primaries().get(0),
                server -> ClusterPartitionParser.parse(server.clusterNodes())
                        .getPartitionBySlot(slot)
                        .getUri()
                        .getPort());
    }

    /**
     * Moves each slot that has a key or a channel to the next primary, one key at a time. Returns the number of slots
     * moved.
     */
    int moveEverySlotInUse() {
        List<Integer> ports = primaries();
        Map<Integer, Integer> owners = new TreeMap<>();
        for (int port : ports) {
            redis.on(
                            port,
                            server -> Stream.concat(
                                            server.scan(ScanArgs.Builder.limit(100_000)).getKeys().stream(),
                                            server.pubsubShardChannels().stream())
                                    .toList())
                    .forEach(name -> owners.put(SlotHash.getSlot(name), port));
        }
        owners.forEach((slot, from) -> move(slot, from, ports.get((ports.indexOf(from) + 1) % ports.size())));
        return owners.size();
    }

    private void move(int slot, int from, int to) {
        redis.on(
                from,
                source -> redis.on(to, target -> {
                    String targetId = target.clusterMyId();
                    target.clusterSetSlotImporting(slot, source.clusterMyId());
                    source.clusterSetSlotMigrating(slot, targetId);
                    while (source.clusterCountKeysInSlot(slot) > 0) {
                        source.clusterGetKeysInSlot(slot, 1)
                                .forEach(key -> source.migrate(
                                        "127.0.0.1",
                                        to,
                                        0,
                                        5_000,
                                        MigrateArgs.Builder.key(key).replace()));
                    }
                    return target.clusterSetSlotNode(slot, targetId) + source.clusterSetSlotNode(slot, targetId);
                }));
    }
}
