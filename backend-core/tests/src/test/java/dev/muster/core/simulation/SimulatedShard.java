package dev.muster.core.simulation;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.SlotRange;
import dev.muster.core.shard.Shard;
import dev.muster.core.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A memory store that stands in for one Redis primary. It logs its calls, and rolls back by replaying the earlier ones
 * on an empty store.
 */
final class SimulatedShard implements Clock {
    private record Logged(long nanos, Function<MemoryStore, CompletableFuture<?>> call) {}

    final Shard layout;

    /** While it is away, no call reaches it. */
    boolean away;

    /** How long it takes over each call. Calls that arrive meanwhile wait. */
    Duration serviceTime = Duration.ZERO;

    private long busyUntil;
    private final VirtualTime time;
    private final List<Logged> log = new ArrayList<>();
    private MemoryStore store = new MemoryStore(this);
    private long replaying = -1;
    private long losses;

    SimulatedShard(VirtualTime time, int number, int of) {
        int each = SlotRange.COUNT / of + 1;
        layout = new Shard(
                "shard-" + number,
                SlotRange.bits(List.of(
                        new SlotRange(number * each, Math.min(SlotRange.COUNT, (number + 1) * each) - 1))));
        this.time = time;
    }

    CompletableFuture<?> apply(Function<MemoryStore, CompletableFuture<?>> call) {
        log.add(new Logged(time.nanos(), call));
        return call.apply(store);
    }

    /** Returns the store itself, for reads. Calls on it are not logged, so a rollback does not replay them. */
    MemoryStore store() {
        return store;
    }

    /** Takes on one call's work. Pub/sub is cheap, and adds none. */
    void addWork() {
        busyUntil = Math.max(busyUntil, time.nanos()) + serviceTime.toNanos();
    }

    /** When it will have finished the work that it has. */
    long busyUntil() {
        return busyUntil;
    }

    @Override
    public String toString() {
        return layout.primary();
    }

    /** How many times it has lost writes. */
    long losses() {
        return losses;
    }

    void rollBack(Duration by) {
        log.removeIf(logged -> logged.nanos() >= time.nanos() - by.toNanos());
        store = new MemoryStore(this);
        for (Logged logged : log) {
            replaying = logged.nanos();
            Futures.join(logged.call().apply(store).handle((result, failure) -> result));
        }
        replaying = -1;
        losses++;
    }

    @Override
    public Instant now() {
        return VirtualTime.at(nanos());
    }

    @Override
    public long nanos() {
        return replaying < 0 ? time.nanos() : replaying;
    }
}
