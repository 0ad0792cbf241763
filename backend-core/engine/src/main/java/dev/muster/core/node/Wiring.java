package dev.muster.core.node;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.FenceStore;
import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventSink;
import dev.muster.core.events.Transitions;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.nearby.SharingService;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.direct.AuditLog;
import dev.muster.core.ops.direct.OpsStores;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.ChangePublisher;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.presence.SettleHandler;
import dev.muster.core.repair.AccountRepairer;
import dev.muster.core.repair.sweep.SweepStore;
import dev.muster.core.riders.CrossingJournal;
import dev.muster.core.riders.Riders;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.MissedMessages;
import dev.muster.core.zones.Zones;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds parts over the stores, for a node or an attachment. */
final class Wiring {
    /** The stores, with what a process keeps of the durable one. */
    record Durable(Stores stores, Fences fences, Zones zones) {}

    private Wiring() {}

    /** {@code whenSaved} is as in {@link SettleHandler.Listeners}. */
    static SettleHandler settleHandler(
            LiveStore live,
            @Nullable DurableStore durable,
            ChangePublisher publisher,
            Transitions transitions,
            TypedBus bus,
            Telemetry telemetry,
            SharingService sharingService,
            Consumer<UserId> whenChanged,
            BiConsumer<UserId, Account> whenSaved) {
        return new SettleHandler(
                live.leases(),
                durable == null ? null : durable.lastSeen(),
                publisher,
                telemetry,
                transitions,
                new SettleHandler.Listeners(
                        sharingService::removeIfOffline,
                        whenChanged,
                        whenSaved,
                        user -> new UserDataSites(live, requireNonNull(durable), bus).eraseAgain(user)));
    }

    /**
     * Has a user who has gone offline notified of what they missed. A lease outlasts its last heartbeat by two leases at most, as
     * in a drain. So if the account was settled later than that, senders had already found the user offline.
     */
    static BiConsumer<UserId, Account> notifier(MissedMessages missed, Settings settings) {
        return (user, account) -> {
            Instant lastHeard = requireNonNull(account.lastSeen()).at();
            missed.notifyOf(
                    user,
                    lastHeard,
                    Collections.min(List.of(
                            Clock.ofMicros(account.revision()),
                            lastHeard.plus(settings.presence.lease().multipliedBy(2)))));
        };
    }

    /** {@code durable} is null without the deployment's durable store. */
    static OpsStores opsStores(
            Supplier<CompletableFuture<DeploymentView>> deployment,
            LiveStore live,
            LeaseStore leases,
            @Nullable Durable durable,
            SettleHandler settleHandler,
            TypedBus bus,
            Settings settings,
            Clock clock) {
        OpsStores.Durable kept =
                durable == null ? null : durable(durable.stores(), durable.fences(), durable.zones(), bus, clock);
        SessionHistory sessions =
                kept == null ? null : new SessionHistory(kept.sessions(), kept.erasures(), clock, settings.history);
        return new OpsStores(
                deployment,
                live.reports(),
                live.rosters(),
                live.positions(),
                live.policies(),
                live.heat(),
                live.lanes(),
                live.shards(),
                new AccountRepairer(leases, live.keyspace(), live.watchers(), live.registry(), settleHandler, sessions),
                bus,
                settings.shared(),
                durable == null || kept == null
                        ? List.of()
                        : new UserDataSites(live, durable.stores().durable(), bus).all(kept.audit(), kept.sweeps()),
                kept);
    }

    static Riders riders(
            Stores stores,
            TypedBus bus,
            Consumer<UserId> seen,
            NodeEvents events,
            Fences fences,
            Membership membership,
            Loop loop,
            Telemetry telemetry,
            Settings settings) {
        DurableStore durable = stores.durable();
        Riders.Ports ports = new Riders.Ports(
                stores.live().lanes(),
                durable.riders(),
                new Zones(durable.zones(), bus, membership.clock(), loop, telemetry, settings.zones),
                bus,
                seen,
                events.sink,
                events.crossings,
                stores.live().endsWithTheProcess() ? new CrossingJournal(durable.archive()) : null);
        return new Riders(ports, fences, membership, loop, telemetry, settings.riders);
    }

    static Fences fences(Stores stores, TypedBus bus, Loop loop, Clock clock, Telemetry telemetry) {
        return new Fences(
                fenceStore(stores, bus),
                stores.live().shardMap(),
                loop,
                clock,
                telemetry,
                new UserDataSites(stores.live(), stores.durable(), bus)::eraseAgain);
    }

    /** The deployment's id, which is random, is the salt of every digest. */
    private static FenceStore fenceStore(Stores stores, TypedBus bus) {
        return new FenceStore(
                stores.durable().archive(),
                stores.live().fences(),
                bus,
                stores.deployment().id());
    }

    static DeploymentView view(Deployment stamp, LiveStore live, @Nullable DurableStore durable) {
        return new DeploymentView(
                stamp.id(),
                stamp.name(),
                stamp.format(),
                live.description(),
                durable == null ? null : durable.description());
    }

    private static OpsStores.Durable durable(Stores stores, Fences fences, Zones zones, TypedBus bus, Clock clock) {
        DurableStore durable = stores.durable();
        return new OpsStores.Durable(
                durable.directory(),
                durable.blocks(),
                durable.lastSeen(),
                durable.riders(),
                zones,
                durable.threads(),
                durable.inboxIndex(),
                durable.searchIndex(),
                durable.sessions(),
                durable.notifications(),
                new AuditLog(durable.archive(), stores.deployment().id(), clock),
                new SweepStore(
                        durable.archive(),
                        stores.live().registry(),
                        stores.live().fences(),
                        clock),
                fenceStore(stores, bus),
                fences,
                durable::purge);
    }

    static Nearby.Ports nearbyPorts(LiveStore live, DurableStore durable, EventSink events) {
        return new Nearby.Ports(
                live.positions(),
                live.policies(),
                live.heat(),
                durable.rules(),
                durable.history(),
                durable.archive(),
                events);
    }
}
