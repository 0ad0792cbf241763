package dev.muster.core.riders;

import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventSink;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.Telemetry;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Riders on one node: the entry to this package. */
@LoopConfined
public final class Riders {
    /** {@code seen} is told, on the loop, of each rider whose ping is accepted. */
    public record Ports(RiderLanes lanes, RiderStore store, Consumer<UserId> seen, EventSink events) {}

    private final Ports ports;
    private final Clock clock;
    private final RiderSettings settings;
    private final List<PingQueue> queues;
    private final PingHandler pings;
    private final RiderMaintenance maintenance;

    public Riders(
            Ports ports, Fences fences, Membership membership, Loop loop, Telemetry telemetry, RiderSettings settings) {
        this.ports = ports;
        this.settings = settings;
        clock = membership.clock();
        queues = ports.lanes().all().stream()
                .map(lane -> new PingQueue(lane, ports.store(), fences, loop, telemetry))
                .toList();
        pings = new PingHandler(ports, queues, fences, clock, loop, telemetry, settings);
        maintenance = new RiderMaintenance(ports, queues, membership, fences, loop, telemetry, settings);
    }

    public CompletableFuture<Void> start() {
        return maintenance.start();
    }

    /** The shard's lanes may have lost pings that the durable store has. */
    public void lostWrites(Shard shard) {
        maintenance.lostWrites(shard);
    }

    /** Completes when every ping so far is in the durable store. */
    public CompletableFuture<Void> saved() {
        return Futures.each(queues, PingQueue::flush).thenRun(() -> {});
    }

    public PingHandler pings() {
        return pings;
    }

    public RiderSettings settings() {
        return settings;
    }

    /** Counts every ping that was acknowledged before this call, or fails. */
    public CompletableFuture<ActiveTime> activeTime(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        DateRange dates = DateRange.of(from, to, LocalDate.ofInstant(clock.now(), settings.zone()));
        return queues.get(RiderLane.of(rider))
                .flush()
                .thenCompose(saved -> new ActiveTimeLedger(ports.store(), settings.zone()).read(rider, dates));
    }

    public CompletableFuture<NearestSearch.Result> nearest(
            Position from, int limit, double meters, boolean mayBePartial) {
        if (limit > settings.nearest()) {
            throw Refusal.pastLimit("riders in limit", settings.nearest(), "limits.nearest");
        } else if (meters > settings.nearestMeters()) {
            throw Refusal.pastLimit("metres of radius", settings.nearestMeters(), "limits.nearest-radius");
        }
        return NearestSearch.find(ports.lanes(), from, limit, meters, clock.now(), mayBePartial);
    }
}
