package dev.muster.core.riders;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventDelivery;
import dev.muster.core.events.EventSink;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.zones.Zone;
import dev.muster.core.zones.Zones;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Riders on one node: the entry to this package. */
@LoopConfined
public final class Riders {
    /**
     * What it needs of its node.
     *
     * @param seen is told, on the loop, of each rider whose ping is accepted
     * @param crossings null if this node has no receiver of zone events
     * @param journal null if the lanes outlive this process
     */
    public record Ports(
            RiderLanes lanes,
            RiderStore store,
            Zones zones,
            TypedBus bus,
            Consumer<UserId> seen,
            EventSink events,
            @Nullable EventDelivery crossings,
            @Nullable CrossingJournal journal) {}

    private final RiderContext context;
    private final Ports ports;
    private final RiderSettings settings;
    private final List<PingQueue> queues = new ArrayList<>();
    private final List<LateFixes> lateFixes = new ArrayList<>();
    private final CrossingRelay relay;
    private final PingHandler pings;
    private final RiderMaintenance maintenance;

    public Riders(
            Ports ports, Fences fences, Membership membership, Loop loop, Telemetry telemetry, RiderSettings settings) {
        this.ports = ports;
        this.settings = settings;
        context = new RiderContext(ports, fences, membership, loop, telemetry, settings);
        for (RiderLane lane : ports.lanes().all()) {
            PingQueue queue = new PingQueue(lane, ports.store(), fences, loop, telemetry);
            queues.add(queue);
            lateFixes.add(new LateFixes(lane, queue, ports.store(), fences, loop, settings.queue()));
        }
        relay = new CrossingRelay(context);
        pings = new PingHandler(context, queues, lateFixes, relay);
        maintenance = new RiderMaintenance(context, lateFixes);
    }

    /** Refuses while a node lives that would forget what is about to be stored. */
    public static void requireUpgrade(MemberList fleet, String whatCanBe) {
        if (!fleet.allHave(Capability.DISPATCH)) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    whatCanBe + " once every node runs a version that has dispatch filters and zones.");
        }
    }

    public CompletableFuture<Void> start() {
        return CompletableFuture.allOf(relay.start(), maintenance.start());
    }

    /** The shard's lanes may have lost pings that the durable store has. */
    public void lostWrites(Shard shard) {
        maintenance.lostWrites(shard);
    }

    /** Completes when every ping so far is in the durable store. */
    public CompletableFuture<Void> stop() {
        return CompletableFuture.allOf(Futures.each(lateFixes, LateFixes::flush), relay.stop());
    }

    public PingHandler pings() {
        return pings;
    }

    public PhoneReports phones() {
        return new PhoneReports(context, pings);
    }

    public Zones zones() {
        return ports.zones();
    }

    public RiderSettings settings() {
        return settings;
    }

    public CompletableFuture<Rider> read(UserId rider) {
        return Rider.read(ports.lanes(), ports.store(), rider, context.now());
    }

    /** The durable store comes first, since the lane is restored from it. */
    public CompletableFuture<Void> setTags(UserId rider, Tags tags) {
        context.requireUpgrade("A rider can have tags");
        Tags.OfRider stored = new Tags.OfRider(rider, tags, Clock.micros(context.now()));
        return context.fences()
                .guard(
                        List.of(rider),
                        () -> ports.store()
                                .saveTags(stored)
                                .thenCompose(saved -> ports.lanes().of(rider).setTags(List.of(stored))));
    }

    public CompletableFuture<Void> putZone(ZoneName zone, JsonNode geoJson) {
        context.requireUpgrade("A zone can be made");
        return ports.zones().put(zone, geoJson);
    }

    /** Counts every ping that was acknowledged before this call, or fails. */
    public CompletableFuture<ActiveTime> activeTime(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        DateRange dates = dates(from, to);
        return ledgerOf(rider).thenCompose(ledger -> ledger.read(rider, dates));
    }

    public CompletableFuture<Shifts> shifts(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        DateRange dates = dates(from, to);
        return ledgerOf(rider).thenCompose(ledger -> ledger.shifts(rider, dates));
    }

    public CompletableFuture<NearestSearch.Result> nearest(
            Position from, int limit, double meters, Tags tags, @Nullable ZoneName zone, boolean mayBePartial) {
        if (limit > settings.nearest()) {
            throw Refusal.pastLimit("riders in limit", settings.nearest(), "limits.nearest");
        } else if (meters > settings.nearestMeters()) {
            throw Refusal.pastLimit("metres of radius", settings.nearestMeters(), "limits.nearest-radius");
        }
        Function<@Nullable Zone, CompletableFuture<NearestSearch.Result>> search = area -> NearestSearch.find(
                ports.lanes(), new NearestSearch.Query(from, limit, meters, tags, area, mayBePartial), context.now());
        return zone == null ? search.apply(null) : ports.zones().require(zone).thenCompose(search);
    }

    /** The online riders whose position is in a zone, by id. */
    public CompletableFuture<List<Ping>> inZone(ZoneName zone, Tags tags) {
        return ports.zones()
                .require(zone)
                .thenCompose(area -> new AreaSearch(ports.lanes(), context.now()).in(area, tags));
    }

    private DateRange dates(@Nullable LocalDate from, @Nullable LocalDate to) {
        return DateRange.of(from, to, LocalDate.ofInstant(context.now(), settings.zone()));
    }

    private CompletableFuture<ActiveTimeLedger> ledgerOf(UserId rider) {
        return lateFixes
                .get(RiderLane.of(rider))
                .flush()
                .thenApply(saved -> new ActiveTimeLedger(ports.store(), settings.zone()));
    }
}
