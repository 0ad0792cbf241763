package dev.muster.core.fleet;

import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A node's recent removals from the live store. A failover can undo the last seconds of writes. The node can redo an
 * addition from the state that it holds, but it holds nothing for what it removed, so it keeps those writes here to
 * repeat. One that does not fit is counted, and left to the sweep that follows a failover.
 */
@LoopConfined
public final class RecentRemovals {
    private static final long KEPT_FOR_NANOS = ofMinutes(1).toNanos();
    private static final int MAX_KEPT_FOR_A_SHARD = 30_000;

    private record Write(int slot, long nanos, Runnable again) {}

    private final ShardMap shards;
    private final Clock clock;
    private final Telemetry telemetry;
    private final Map<Integer, Deque<Write>> byShard = new TreeMap<>();

    RecentRemovals(ShardMap shards, Clock clock, Telemetry telemetry) {
        this.shards = shards;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    public void remember(UserId user, Runnable again) {
        remember(shards.slotOf(user), again);
    }

    /**
     * A shard's old entries are dropped only when it gets a new one. No write to it succeeds while it is away, so none
     * is dropped then.
     */
    void remember(int slot, Runnable again) {
        long now = clock.nanos();
        Deque<Write> writes = byShard.computeIfAbsent(shards.shardOf(slot), first -> new ArrayDeque<>());
        writes.add(new Write(slot, now, again));
        while (now - writes.element().nanos() > KEPT_FOR_NANOS) {
            writes.remove();
        }
        if (writes.size() > MAX_KEPT_FOR_A_SHARD) {
            writes.remove();
            telemetry.count(Count.REMOVALS_FORGOTTEN);
        }
    }

    void repeatOn(Shard shard) {
        Predicate<Write> isOnShard = write -> shard.holds(write.slot());
        List<Write> due = byShard.values().stream()
                .flatMap(Deque::stream)
                .filter(isOnShard)
                .toList();
        byShard.values().forEach(writes -> writes.removeIf(isOnShard));
        due.forEach(write -> write.again().run());
    }
}
