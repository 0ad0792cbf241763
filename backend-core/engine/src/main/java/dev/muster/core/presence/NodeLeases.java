package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Batcher;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The leases that one node holds. It belongs to the node's loop. */
public final class NodeLeases {
    private static final int RESTORED_AT_ONCE = 10_000;

    /** Writes are gathered for 30 ms of the default lease. */
    private static final int GATHERINGS_PER_LEASE = 2_000;

    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final LeaseWriter writer;
    private final Map<Long, DeviceLease> byConnection = new Long2ObjectLinkedOpenHashMap<>();
    private final Batcher batcher;
    private final Set<DeviceLease> owing = new HashSet<>();
    private final Map<Long, CompletableFuture<Void>> releasing = new LinkedHashMap<>();
    private long lastConnection;

    public NodeLeases(
            LeaseStore leases,
            RosterStore rosters,
            SettleHandler settleHandler,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        batcher = new Batcher(loop, settings.lease().dividedBy(GATHERINGS_PER_LEASE));
        writer = new LeaseWriter(
                leases, rosters, settleHandler, membership, bus, loop, telemetry, settings.maxDevices());
    }

    public CompletableFuture<Void> start() {
        return CompletableFuture.allOf(
                bus.subscribe(
                        LeaseWriter.Replaced.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::replaced)),
                bus.subscribe(
                        DisconnectRequest.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::removed)));
    }

    /** Ends every connection that said hello before its user was erased. */
    public void removeErased(Fences fences) {
        all().stream()
                .filter(deviceLease -> fences.isErasedSince(
                        deviceLease.claim().user(), deviceLease.claim().route().connectedAt()))
                .toList()
                .forEach(DeviceLease::removed);
    }

    /** Takes a lease for a connection that has said hello. If it is refused, the holder is ended before this completes. */
    public CompletableFuture<DeviceLease> take(UserId user, DeviceId device, State state, LeaseOwner owner) {
        if (membership.isStoreUnreachable()) {
            return failedFuture(new Unavailable("The live store cannot be reached."));
        }
        lastConnection = Math.max(lastConnection + 1, Clock.micros(clock().now()));
        DeviceLease deviceLease = new DeviceLease(
                this, new LeaseStore.Claim(user, device, new Route(membership.self(), lastConnection)), state, owner);
        byConnection.put(lastConnection, deviceLease);
        return deviceLease.take().thenApply(taken -> deviceLease);
    }

    /** Every lease that has not been released, including those in their grace period. */
    public Collection<DeviceLease> all() {
        return Collections.unmodifiableCollection(byConnection.values());
    }

    public CompletableFuture<Void> restore() {
        return Futures.inBatches(List.copyOf(all()), RESTORED_AT_ONCE, DeviceLease::restore);
    }

    /** Releases every lease, and completes when each last seen is saved. */
    public CompletableFuture<Void> releaseAll() {
        return Futures.each(List.copyOf(all()), DeviceLease::stop).thenCompose(stopped -> released());
    }

    /** Completes when the releases that have begun are over. */
    public CompletableFuture<Void> released() {
        return Futures.all(List.copyOf(releasing.values())).thenRun(() -> {});
    }

    public PresenceSettings settings() {
        return settings;
    }

    private Optional<DeviceLease> held(long connection) {
        return Optional.ofNullable(byConnection.get(connection));
    }

    void ended(DeviceLease deviceLease, CompletableFuture<Void> gone) {
        long connection = deviceLease.claim().route().connection();
        byConnection.remove(connection);
        releasing.put(connection, gone);
        Futures.when(gone, done -> releasing.keySet().remove(connection), neverFails -> {});
    }

    /** Keeps writing a lease whose last write failed. However many fail, it has one job in the backlog. */
    void owe(DeviceLease deviceLease) {
        if (owing.add(deviceLease)) {
            loop.execute(() -> Futures.when(
                    deviceLease.restore(), paid -> owing.remove(deviceLease), refused -> owing.remove(deviceLease)));
        }
    }

    Batcher batcher() {
        return batcher;
    }

    LeaseWriter writer() {
        return writer;
    }

    Loop loop() {
        return loop;
    }

    Clock clock() {
        return membership.clock();
    }

    Telemetry telemetry() {
        return telemetry;
    }
}
