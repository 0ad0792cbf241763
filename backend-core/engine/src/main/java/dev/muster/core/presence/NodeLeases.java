package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.NodeRoster;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.SlotIndex;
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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leases that one worker holds, by connection, and their roster. */
@LoopConfined
final class NodeLeases {
    private static final int RESTORED_AT_ONCE = 10_000;

    private final NodeRoster<RosterStore.ConnectedDevice> roster;
    private final LeaseWriter writer;
    private final SharedPresence shared;
    private final SessionHistory sessions;
    private final Consumer<UserId> seen;
    private final LoopContext context;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<Long, DeviceLease> byConnection = new Long2ObjectLinkedOpenHashMap<>();
    private final Map<Long, DeviceLease> releasing = new LinkedHashMap<>();

    /** Those that are held, and those that are being released. */
    private final SlotIndex<DeviceLease> bySlot;

    /** One callback for all leases, since there may be a million. */
    private final Consumer<DeviceLease> onEnded = this::ended;

    NodeLeases(
            Presence.Ports ports,
            SharedPresence shared,
            SettleHandler settleHandler,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.context = context;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        this.shared = shared;
        sessions = ports.sessions();
        seen = ports.seen();
        bySlot = new SlotIndex<>(context.shards());
        roster = new NodeRoster<>(
                ports.rosters().connections(),
                entry -> held(entry.connection()).isPresent(),
                entry -> {},
                context,
                loop,
                telemetry);
        writer = new LeaseWriter(
                ports.leases(), sessions, roster, settleHandler, context, bus, loop, telemetry, settings);
    }

    CompletableFuture<Void> start() {
        return CompletableFuture.allOf(
                bus.subscribe(
                        LeaseWriter.Replaced.inbox(context.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::replaced)),
                bus.subscribe(
                        DisconnectRequest.inbox(context.self()),
                        message -> held(message.connection()).ifPresent(DeviceLease::removed)));
    }

    /**
     * Ends each connection in this slot whose token has been withdrawn, or that said hello before its user was erased.
     * The latter leaves the roster at once, because an erasure does not search a living node's.
     */
    void applyFences(int slot, Fences fences) {
        for (DeviceLease lease : bySlot.in(slot)) {
            LeaseStore.Claim claim = lease.claim();
            if (fences.isErasedSince(claim.user(), claim.route().connectedAt())) {
                lease.removed();
                roster.remove(claim.entry());
            } else {
                lease.checkToken();
            }
        }
    }

    CompletableFuture<DeviceLease> take(
            UserId user, DeviceId device, @Nullable String client, State state, LeaseOwner owner) {
        Optional<Unavailable> problem = context.hasJoined()
                ? context.store().problemOf(user)
                : Optional.of(new Unavailable("This node has yet to join the fleet."));
        if (problem.isPresent()) {
            return failedFuture(problem.get());
        }
        Clock clock = context.clock();
        Route route = new Route(context.self(), shared.nextConnection(clock.now()));
        LeaseStore.Claim claim = new LeaseStore.Claim(user, device, route, sessions.open(route, client));
        DeviceLease lease =
                new DeviceLease(claim, client, state, owner, writer, settings, loop, clock, telemetry, onEnded);
        byConnection.put(route.connection(), lease);
        bySlot.add(user, lease);
        seen.accept(user);
        return lease.take().thenApply(taken -> lease);
    }

    Collection<DeviceLease> all() {
        return Collections.unmodifiableCollection(byConnection.values());
    }

    CompletableFuture<Void> restore(Shard shard) {
        roster.restore(
                shard,
                Stream.concat(all().stream(), releasing.values().stream())
                        .map(lease -> lease.claim().entry()));
        Predicate<UserId> isOnShard = context.shards().usersOf(shard);
        return Futures.inBatches(
                all().stream()
                        .filter(lease -> isOnShard.test(lease.claim().user()))
                        .toList(),
                RESTORED_AT_ONCE,
                DeviceLease::restore);
    }

    CompletableFuture<Void> releaseAll() {
        return Futures.each(List.copyOf(all()), DeviceLease::stop).thenCompose(stopped -> released());
    }

    CompletableFuture<Void> released() {
        return Futures.every(
                        releasing.values().stream().map(DeviceLease::released).toList())
                .thenCompose(over -> writer.sessionsSaved());
    }

    private Optional<DeviceLease> held(long connection) {
        return Optional.ofNullable(byConnection.get(connection));
    }

    private void ended(DeviceLease lease) {
        LeaseStore.Claim claim = lease.claim();
        byConnection.remove(claim.route().connection());
        releasing.put(claim.route().connection(), lease);
        seen.accept(claim.user());
        Futures.onSuccess(lease.released(), done -> {
            releasing.remove(claim.route().connection());
            bySlot.remove(claim.user(), lease);
            roster.remove(claim.entry());
        });
    }
}
