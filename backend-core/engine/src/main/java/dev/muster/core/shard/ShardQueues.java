package dev.muster.core.shard;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A {@link RetryQueue} for each shard, so that jobs for a shard that is away hold up no others. */
@LoopConfined
public final class ShardQueues {
    private final ShardMap shards;
    private final Supplier<RetryQueue> newQueue;
    private final Map<Integer, RetryQueue> byShard = new HashMap<>();

    public ShardQueues(ShardMap shards, Loop loop, Telemetry telemetry) {
        this(shards, () -> new RetryQueue(loop, telemetry));
    }

    public ShardQueues(ShardMap shards, Supplier<RetryQueue> newQueue) {
        this.shards = shards;
        this.newQueue = newQueue;
    }

    public static ShardQueues ofAnnouncements(ShardMap shards, Loop loop, Telemetry telemetry) {
        return new ShardQueues(shards, () -> RetryQueue.ofAnnouncements(loop, telemetry));
    }

    public RetryQueue of(UserId user) {
        return ofSlot(shards.slotOf(user));
    }

    public RetryQueue ofSlot(int slot) {
        return byShard.computeIfAbsent(shards.shardOf(slot), first -> newQueue.get());
    }
}
