package dev.muster.core.fleet;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Locks in the registry that pass the running nodes' doubts on to a node that joins, and so has not seen the fault. One
 * is held for each shard that is away, and one while any shard is being restored.
 */
@LoopConfined
final class DoubtLocks {
    private static final String RESTORING = "restoring";

    private final NodeId self;
    private final Registry registry;
    private final ShardMap shards;
    private final StoreMonitor monitor;
    private final Loop loop;
    private final Duration doubtLasts;

    DoubtLocks(NodeId self, Registry registry, ShardMap shards, StoreMonitor monitor, Loop loop, Duration doubtLasts) {
        this.self = self;
        this.registry = registry;
        this.shards = shards;
        this.monitor = monitor;
        this.loop = loop;
        this.doubtLasts = doubtLasts;
    }

    /** For a node that is joining: it doubts what the others doubt. */
    CompletableFuture<Void> shareDoubts() {
        return CompletableFuture.allOf(
                ifHeld(RESTORING, monitor::doubtFor),
                Futures.each(
                        shards.shards().stream()
                                .filter(shard -> !shard.holds(shards.registrySlot()))
                                .toList(),
                        shard -> ifHeld(
                                away(shard),
                                time -> monitor.of(shard.firstSlot()).doubtFor(time))));
    }

    /** A shard may be back for seconds before this node finds out, so the lock is held throughout its absence. */
    CompletableFuture<?> holdForShardsAway() {
        return monitor.registry().problem().isPresent()
                ? Futures.done()
                : Futures.each(monitor.problems().keySet(), shard -> registry.claim(away(shard), self, doubtLasts));
    }

    CompletableFuture<?> holdWhileRestoring() {
        return registry.claim(RESTORING, self, doubtLasts);
    }

    /** A claim of no length only tests the lock. */
    private CompletableFuture<Void> ifHeld(String lock, Consumer<Duration> doubtFor) {
        return loop.on(registry.claim(lock, self, Duration.ZERO))
                .thenAccept(free -> doubtFor.accept(free ? Duration.ZERO : doubtLasts));
    }

    private static String away(Shard shard) {
        return "away:" + shard.firstSlot();
    }
}
