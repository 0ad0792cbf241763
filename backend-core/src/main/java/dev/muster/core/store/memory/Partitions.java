package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Hashes;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ShardsView;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Spreads users over partitions by slot, as a Redis Cluster spreads them over shards. */
final class Partitions {
    private static final int COUNT = 16;
    private static final int SLOTS_EACH = ShardsView.SLOTS / COUNT;

    private final List<Partition> all;

    Partitions(Clock clock) {
        all = IntStream.range(0, COUNT)
                .mapToObj(number -> new Partition(number, clock))
                .toList();
    }

    List<Partition> all() {
        return all;
    }

    <T> CompletableFuture<T> step(UserId user, BiFunction<UserRecord, Instant, T> step) {
        int slot = Math.floorMod(Hashes.of(user.value()), ShardsView.SLOTS);
        return completedFuture(all.get(slot / SLOTS_EACH).step(user, step));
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
    }

    ShardsView view() {
        return new ShardsView(
                ShardsView.Kind.MEMORY,
                IntStream.range(0, COUNT).mapToObj(this::shard).toList());
    }

    private ShardsView.Shard shard(int number) {
        Partition partition = all.get(number);
        return new ShardsView.Shard(
                List.of(new ShardsView.SlotRange(number * SLOTS_EACH, (number + 1) * SLOTS_EACH - 1)),
                0,
                new ShardsView.Server(partition.name(), partition.figures(), null, false),
                List.of());
    }
}
