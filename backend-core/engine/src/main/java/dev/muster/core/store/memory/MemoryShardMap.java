package dev.muster.core.store.memory;

import dev.muster.core.model.UserId;
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import java.util.List;

/** To the engine, the memory store is one shard: its partitions never fail apart. */
record MemoryShardMap(List<Shard> shards, CircuitBreaker breaker) implements ShardMap {
    MemoryShardMap() {
        this(List.of(Shard.whole("memory")), new CircuitBreaker());
    }

    @Override
    public int slotOf(UserId user) {
        return Partitions.slotOf(user);
    }

    @Override
    public int slotOfTag(String tag) {
        return 0;
    }

    @Override
    public int slotOfChannel(String channel) {
        return 0;
    }

    @Override
    public String channelIn(int slot, String channel) {
        return channel;
    }
}
