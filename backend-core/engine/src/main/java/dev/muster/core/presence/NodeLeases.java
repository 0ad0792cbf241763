package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The leases that this node holds, by connection. */
@LoopConfined
final class NodeLeases {
    private static final int RESTORED_AT_ONCE = 10_000;

    private final LeaseWriter writer;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<Long, DeviceLease> byConnection = new Long2ObjectLinkedOpenHashMap<>();
    private final Map<Long, CompletableFuture<Void>> releasing = new LinkedHashMap<>();

    /** One callback for all leases, since there may be a million. */
    private final Consumer<DeviceLease> onEnded = this::ended;

    private long lastConnection;

    NodeLeases(
            LeaseWriter writer,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.writer = writer;
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    CompletableFuture<Void> start() {
        return CompletableFuture.allOf(
                bus.subscribe(
                        LeaseWriter.Replaced.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::replaced)),
                bus.subscribe(
                        DisconnectRequest.inbox(membership.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::removed)));
    }

    /** Ends every connection that said hello before its user was erased. */
    void removeErased(Fences fences) {
        all().stream()
                .filter(lease -> fences.isErasedSince(
                        lease.claim().user(), lease.claim().route().connectedAt()))
                .toList()
                .forEach(DeviceLease::removed);
    }

    CompletableFuture<DeviceLease> take(UserId user, DeviceId device, State state, LeaseOwner owner) {
        if (membership.isStoreUnreachable()) {
            return failedFuture(new Unavailable("The live store cannot be reached."));
        }
        Clock clock = membership.clock();
        lastConnection = Math.max(lastConnection + 1, Clock.micros(clock.now()));
        LeaseStore.Claim claim = new LeaseStore.Claim(user, device, new Route(membership.self(), lastConnection));
        DeviceLease lease = new DeviceLease(claim, state, owner, writer, settings, loop, clock, telemetry, onEnded);
        byConnection.put(lastConnection, lease);
        return lease.take().thenApply(taken -> lease);
    }

    Collection<DeviceLease> all() {
        return Collections.unmodifiableCollection(byConnection.values());
    }

    CompletableFuture<Void> restore() {
        return Futures.inBatches(List.copyOf(all()), RESTORED_AT_ONCE, DeviceLease::restore);
    }

    CompletableFuture<Void> releaseAll() {
        return Futures.each(List.copyOf(all()), DeviceLease::stop).thenCompose(stopped -> released());
    }

    CompletableFuture<Void> released() {
        return Futures.all(List.copyOf(releasing.values())).thenRun(() -> {});
    }

    private Optional<DeviceLease> held(long connection) {
        return Optional.ofNullable(byConnection.get(connection));
    }

    private void ended(DeviceLease lease) {
        long connection = lease.claim().route().connection();
        byConnection.remove(connection);
        releasing.put(connection, lease.released());
        Futures.onSuccess(lease.released(), done -> releasing.keySet().remove(connection));
    }
}
