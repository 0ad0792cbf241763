package dev.muster.core.node;

import dev.muster.core.bus.FallbackBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.Membership;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Futures;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** A node's {@link Worker}s. The main one holds connections only if it is alone. */
final class Workers {
    final Worker main;

    /** The main one, and then the others. */
    private final List<Worker> all = new CopyOnWriteArrayList<>();

    private final List<Gateway> gateways;
    private final AtomicInteger turn = new AtomicInteger();

    Workers(Worker.Shared shared, Worker.Own ofMain, List<WorkerLoop> others, Membership membership) {
        main = new Worker(shared, ofMain, true);
        all.add(main);
        others.forEach(
                other -> all.add(new Worker(shared, partsOn(other, ofMain, membership, shared.telemetry()), false)));
        gateways = all.stream()
                .skip(others.isEmpty() ? 0 : 1)
                .map(worker -> worker.gateway)
                .toList();
    }

    private Worker.Own partsOn(WorkerLoop on, Worker.Own ofMain, Membership membership, Telemetry telemetry) {
        int number = all.size();
        ShardMap shards = on.live().shardMap();
        LoopContext context = membership.addWorker(
                shards,
                on.live().marker(membership.self()),
                on.loop(),
                incident -> all.get(number).shardRecovered(incident));
        FallbackBus publisher = new FallbackBus(on.publisher(), shards, on.loop(), telemetry);
        return new Worker.Own(
                number,
                on.loop(),
                on.live(),
                context,
                publisher,
                ofMain.bus().forLoop(on.loop(), publisher),
                ofMain.fences().forLoop(on.loop(), shards, telemetry));
    }

    List<Worker> all() {
        return all;
    }

    List<Gateway> gateways() {
        return gateways;
    }

    Gateway nextGateway() {
        return gateways.get(Math.floorMod(turn.getAndIncrement(), gateways.size()));
    }

    /** Runs it on each worker's own loop. */
    CompletableFuture<Void> onEach(Function<Worker, CompletableFuture<Void>> work) {
        return Futures.every(all.stream()
                .map(worker -> worker.loop.call(() -> work.apply(worker)))
                .toList());
    }

    /** As {@link #onEach}, when nobody waits. */
    void tellEach(Consumer<Worker> news) {
        all.forEach(worker -> worker.loop.execute(() -> news.accept(worker)));
    }
}
