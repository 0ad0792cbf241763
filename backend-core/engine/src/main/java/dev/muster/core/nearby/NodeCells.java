package dev.muster.core.nearby;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.HotCells;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.nearby.heat.HeatWriter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The part of nearby friends that a node has once: the cells' policies, and the sum of its workers' users and traffic. */
@LoopConfined
public final class NodeCells implements HotCells.Subscriber {
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);
    private static final Duration EXPIRE_HISTORY_EVERY = Duration.ofSeconds(10);

    private final List<Nearby> workers;
    private final Loop loop;
    private final Duration tick;
    private final HotCells hotCells;
    private final HeatWriter heat;
    private Map<String, CellLoad> loads = Map.of();

    /** The first of the {@code workers} runs on this loop. */
    public NodeCells(
            Nearby.Ports ports,
            List<Nearby> workers,
            LocalPolicies policies,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            NearbySettings settings) {
        this.workers = workers;
        this.loop = loop;
        tick = tickOf(membership.fleetLease());
        hotCells = new HotCells(
                ports.policies(),
                ports.archive(),
                policies,
                this,
                membership,
                bus,
                loop,
                telemetry,
                settings.thresholds(),
                settings.interval());
        heat = new HeatWriter(ports.heat(), membership.self(), this::countedPositions, loop, telemetry);
    }

    static Duration tickOf(Duration fleetLease) {
        return Collections.min(List.of(LONGEST_TICK, fleetLease.dividedBy(8)));
    }

    public CompletableFuture<Void> start() {
        loop.every(tick, this::tick);
        loop.every(EXPIRE_HISTORY_EVERY, workers.get(0).history()::expire);
        heat.start();
        return hotCells.start();
    }

    /** By geohash, as of the last tick. Each user is counted by one node. */
    public Map<String, CellLoad> loads() {
        return loads;
    }

    /** The version of the policies for which this node has all its subscriptions. */
    public long adopted() {
        return hotCells.adopted();
    }

    @Override
    public CompletableFuture<Void> resubscribe() {
        return onEach(Nearby::resubscribe).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> reread() {
        return onEach(worker -> worker.reread(any -> true)).thenRun(() -> {});
    }

    private CompletableFuture<List<Position>> countedPositions() {
        return onEach(worker -> completedFuture(worker.countedPositions()))
                .thenApply(all -> all.stream().flatMap(List::stream).toList());
    }

    private <T> CompletableFuture<List<T>> onEach(Function<Nearby, CompletableFuture<T>> work) {
        return loop.on(Futures.each(workers, worker -> worker.loop().call(() -> work.apply(worker))));
    }

    private void tick() {
        Map<String, CellLoad> sum = new TreeMap<>();
        workers.forEach(worker -> worker.loads().forEach((cell, load) -> sum.merge(cell, load, CellLoad::plus)));
        sum.replaceAll((cell, load) -> load.times(1));
        loads = sum;
        hotCells.tick(loads);
    }
}
