package dev.muster.core.store.redis;

import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import java.util.Arrays;
import java.util.List;

/** The topology as the engine sees it. */
final class RedisShardMap implements ShardMap {
    private final Topology topology;
    private final Keys keys;
    private final int database;
    private final CircuitBreaker breaker = new CircuitBreaker();
    private final short[] shardBySlot = new short[SlotRange.COUNT];
    private List<Topology.Server> described = List.of();

    /** A cluster that has no slots yet is taken for one shard, which every call then fails on. */
    private List<Shard> shards = List.of(Shard.whole(""));

    RedisShardMap(Topology topology, Keys keys, int database) {
        this.topology = topology;
        this.keys = keys;
        this.database = database;
    }

    @Override
    @SuppressWarnings(
            "ReferenceEquality") // Every call asks, and comparing the servers would take a pass over their slots.
    public synchronized List<Shard> shards() {
        List<Topology.Server> servers = topology.servers();
        if (servers != described) {
            List<Shard> latest = topology.primaries().stream()
                    .map(server -> new Shard(server.address(), server.slots()))
                    .toList();
            if (!latest.isEmpty() && !latest.equals(shards)) {
                shards = latest;
                Arrays.fill(shardBySlot, (short) -1);
                latest.forEach(shard -> {
                    short first = (short) shard.firstSlot();
                    shard.slots().stream()
                            .filter(slot -> shardBySlot[slot] < 0)
                            .forEach(slot -> shardBySlot[slot] = first);
                });
            }
        }
        described = servers;
        return shards;
    }

    /** Every call asks, and a large cluster has hundreds of shards to pass over. */
    @Override
    public synchronized int shardOf(int slot) {
        shards();
        return shardBySlot[slot];
    }

    @Override
    public int slotOf(UserId user) {
        return Keys.slot(user);
    }

    @Override
    public int slotOfTag(String tag) {
        return Keys.slot(tag);
    }

    @Override
    public int slotOfChannel(String channel) {
        return Keys.slot(keys.channel(database, channel));
    }

    @Override
    public String channelIn(int slot, String channel) {
        return Keys.channelIn(slot, channel);
    }

    @Override
    public CircuitBreaker breaker() {
        return breaker;
    }
}
