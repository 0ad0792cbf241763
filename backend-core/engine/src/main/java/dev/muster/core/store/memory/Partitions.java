package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fence;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Hashes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Spreads users over partitions by slot, as a Redis Cluster spreads them over shards. */
final class Partitions {
    private static final int COUNT = 16;
    private static final int SLOTS_EACH = SlotRange.COUNT / COUNT;

    private final List<Partition> all;
    private final Set<String> fences = ConcurrentHashMap.newKeySet();

    private volatile String salt = "";

    Partitions(Clock clock) {
        all = IntStream.range(0, COUNT)
                .mapToObj(number -> new Partition(number, clock))
                .toList();
    }

    List<Partition> all() {
        return all;
    }

    <T> CompletableFuture<T> step(UserId user, BiFunction<UserRecord, Instant, T> step) {
        return completedFuture(all.get(slotOf(user) / SLOTS_EACH).step(user, step));
    }

    static int slotOf(UserId user) {
        return Math.floorMod(Hashes.of(user.value()), SlotRange.COUNT);
    }

    List<SlotRange> slotsOf(Partition partition) {
        int first = all.indexOf(partition) * SLOTS_EACH;
        return List.of(new SlotRange(first, first + SLOTS_EACH - 1));
    }

    void setFence(String saltOfAll, Fence fence) {
        salt = saltOfAll;
        if (fence.isClosed()) {
            fences.add(fence.digest());
        } else {
            fences.remove(fence.digest());
        }
    }

    boolean isFenced(UserId user) {
        return !fences.isEmpty() && fences.contains(Digests.of(salt, user));
    }

    CompletableFuture<Void> run(UserId user, BiConsumer<UserRecord, Instant> step) {
        return step(user, (record, now) -> {
                    step.accept(record, now);
                    return record;
                })
                .thenRun(() -> {});
    }

    void tidy() {
        all.forEach(Partition::tidy);
    }

    void clear() {
        all.forEach(Partition::clear);
        fences.clear();
    }

    ShardsView view() {
        return new ShardsView(
                ShardsView.Kind.MEMORY, all.stream().map(this::shard).toList());
    }

    private ShardsView.Shard shard(Partition partition) {
        return new ShardsView.Shard(
                slotsOf(partition),
                0,
                new ShardsView.Server(partition.name(), partition.figures(), null, false),
                List.of());
    }
}
