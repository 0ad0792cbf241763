package dev.muster.core.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.api.ApiBackend;
import dev.muster.core.archive.EventLog;
import dev.muster.core.auth.TokenVerifier;
import dev.muster.core.bus.Bus;
import dev.muster.core.bus.FallbackBus;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.gateway.Features;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.direct.DirectInspector;
import dev.muster.core.ops.direct.DirectOperator;
import dev.muster.core.ops.direct.OpsStores;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.People;
import dev.muster.core.presence.Presence;
import dev.muster.core.presence.SettleHandler;
import dev.muster.core.repair.ExpiryHandler;
import dev.muster.core.repair.Reaper;
import dev.muster.core.repair.sweep.SweepRunner;
import dev.muster.core.repair.sweep.SweepScheduler;
import dev.muster.core.report.EventRecorder;
import dev.muster.core.report.FriendSample;
import dev.muster.core.report.NodeInfo;
import dev.muster.core.riders.Riders;
import dev.muster.core.shard.Shard;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.Messaging;
import dev.muster.core.threads.Webhook;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's features, wired together on one loop. It listens on no port: {@link Node} adds the socket and the API. */
public final class Engine implements ApiBackend {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private final Stores stores;
    private final Settings settings;
    private final Loop loop;
    private final Telemetry telemetry = new Telemetry();
    private final FallbackBus fallback;
    private final TypedBus bus;
    private final Membership membership;
    private final Lookups lookups;
    private final People people;
    private final Presence presence;
    private final Nearby nearby;
    private final Riders riders;
    private final Messaging messaging;
    private final Features features;

    private final Gateway gateway;
    private final OpsStores opsStores;
    private final Reaper reaper;
    private final SweepRunner sweeps;
    private final SweepScheduler sweepScheduler;

    private final Monitoring monitoring;
    private final Recovery recovery;
    private final Readiness readiness;
    private final CompletableFuture<Refusal> failed = new CompletableFuture<>();
    private @Nullable NodeInfo info;
    private boolean leaving;

    /** The caller closes the bus, the loop and the stores after {@link #stop}. */
    public Engine(
            NodeId self,
            Stores stores,
            Bus broker,
            TokenVerifier tokens,
            Webhook.@Nullable Receiver webhook,
            Settings settings,
            Loop loop) {
        this.stores = stores;
        this.settings = settings;
        this.loop = loop;
        LiveStore live = stores.live();
        DurableStore durable = stores.durable();

        fallback = new FallbackBus(broker, live.shardMap(), loop, telemetry);
        bus = new TypedBus(fallback, loop, telemetry);
        membership = new Membership(
                self,
                durable.datacenter(),
                live.registry(),
                live.shardMap(),
                live.marker(self),
                loop,
                settings.fleetLease,
                settings.presence.lease(),
                telemetry,
                new FleetEvents());
        Fences fences = Wiring.fences(stores, bus, loop, membership.clock(), telemetry);
        lookups = new Lookups(stores, fences, membership, settings, loop, telemetry);

        people = new People(
                durable.directory(),
                durable.blocks(),
                lookups.indexer,
                fences,
                bus,
                loop,
                telemetry,
                settings.maxFriends());
        Blocks blocks = new Blocks(
                durable.blocks(),
                people,
                () -> membership.memberList().allHave(Capability.BLOCKS),
                loop,
                telemetry,
                settings.maxFriends());

        nearby = new Nearby(
                new Nearby.Ports(
                        live.positions(),
                        live.policies(),
                        live.heat(),
                        durable.rules(),
                        durable.history(),
                        durable.archive()),
                people,
                membership,
                bus,
                loop,
                telemetry,
                settings.nearby);

        riders = new Riders(
                new Riders.Ports(live.lanes(), durable.riders(), lookups.indexer::seen),
                fences,
                membership,
                loop,
                telemetry,
                settings.riders);
        messaging = new Messaging(
                new Messaging.Ports(
                        durable.threads(),
                        durable.inboxIndex(),
                        durable.invitations(),
                        durable.directory(),
                        durable.blocks(),
                        live.leases()::routes,
                        webhook,
                        lookups.notifications,
                        stores.deployment().id()),
                fences,
                membership,
                bus,
                loop,
                telemetry,
                settings.threads);
        FriendSample friendSample = new FriendSample(durable.directory(), live.leases(), loop, telemetry);
        SettleHandler settleHandler =
                Wiring.settleHandler(live, durable, bus, telemetry, nearby.sharingService(), friendSample::changed);
        presence = new Presence(
                new Presence.Ports(
                        live.leases(),
                        live.watchers(),
                        live.rosters(),
                        durable.lastSeen(),
                        lookups.sessions,
                        lookups.indexer::seen),
                settleHandler,
                people,
                membership,
                bus,
                loop,
                telemetry,
                settings.presence);
        features = new Features(
                fences.guard(tokens), membership.scheduler(), people, blocks, presence, nearby, riders, messaging);
        gateway = new Gateway(features, live.leases(), settings.gateway, loop, telemetry);

        opsStores = Wiring.opsStores(
                () -> completedFuture(Wiring.view(stores.deployment(), live, durable)),
                live,
                stores,
                fences,
                settleHandler,
                bus,
                settings,
                membership.clock());
        monitoring = new Monitoring(stores, opsStores, membership, features, friendSample, settings, loop, telemetry);
        reaper = new Reaper(
                membership,
                opsStores.repairer(),
                live.rosters(),
                live.registry(),
                bus,
                loop,
                telemetry,
                () -> sweepAfterLoss(Shard.everySlot()),
                monitoring::reaped);
        sweeps = new SweepRunner(
                requireNonNull(opsStores.durable()).sweeps(),
                opsStores.repairer(),
                membership.store(),
                membership.scheduler()::lull,
                self,
                loop,
                telemetry,
                monitoring::sweepEnded);
        sweepScheduler = new SweepScheduler(membership, sweeps, live.registry(), loop, telemetry);
        readiness = new Readiness(membership, gateway, durable);
        recovery = new Recovery(features, live.shardMap(), loop, telemetry, settings.fleetLease);
    }

    /** Subscribes, and joins the fleet. Until then, a client is told to try later. */
    public CompletableFuture<Void> start(NodeInfo self) {
        Futures.onSuccess(stores.live().replaced(), failed::complete);
        telemetry.failures(BackgroundWork.REDIS_UPKEEP).include(stores.live()::upkeepFailures);
        telemetry.include(
                Count.STORE_ERRORS,
                () -> stores.live().errors() + stores.durable().errors());
        return loop.call(() -> {
            info = self;

            loop.every(settings.reread, recovery::reread);
            sweepScheduler.start(settings.sweepEvery);
            stores.live()
                    .expiries()
                    .listen(new ExpiryHandler(membership, opsStores.repairer(), loop, telemetry)::expired);
            return loop.on(Futures.all(List.of(
                            people.start(),
                            people.fences().start(presence::fenceChanged),
                            presence.start(),
                            nearby.start(),
                            messaging.start())))
                    .thenCompose(subscribed -> membership.start())
                    .thenCompose(joined -> loop.on(reaper.start()))
                    .thenCompose(announced -> riders.start())
                    .thenRun(lookups::start)
                    .thenRun(() -> monitoring.started(self));
        });
    }

    /** Begins to measure the loop's lag, and to take turns at judging health. Call it once the node has started. */
    public void watchHealth(Webhook.@Nullable Receiver alerts) {
        loop.execute(() -> monitoring.watchHealth(alerts));
    }

    /** Closes the sockets in paced batches, and leaves their leases for the devices to take up on another node. */
    public CompletableFuture<Void> drain() {
        return loop.call(() -> gateway.drain().thenCompose(emptied -> presence.released()));
    }

    /**
     * Closes the sockets, releases their leases and saves last seen. It is for an embedded node, whose live store ends
     * with it.
     */
    public CompletableFuture<Void> releaseAll() {
        return loop.call(() -> {
            CompletableFuture<Void> released = presence.releaseAll();
            gateway.close();
            return released;
        });
    }

    /**
     * Leaves the fleet, once all that it has changed is published, so that the other nodes need read nothing again. If a
     * store holds that up it fails without saying goodbye, and they treat it as a node that has died.
     */
    public CompletableFuture<Void> stop() {
        return loop.call(() -> {
            leaving = true;
            monitoring.stop();
            reaper.stop();
            nearby.stop();
            return CompletableFuture.allOf(
                    new Quiet(loop, telemetry)
                            .reached()
                            .thenCompose(quiet -> CompletableFuture.allOf(
                                    membership.leave(),
                                    EventLog.write(
                                            stores.durable().archive(),
                                            EventRecorder.left(
                                                    membership.self(),
                                                    membership.clock().now())))),
                    nearby.history().saved(),
                    riders.saved(),
                    lookups.stop(),
                    messaging.stop());
        });
    }

    /** Completes, with the reason, if the node finds that it must not go on. */
    public CompletableFuture<Refusal> failed() {
        return failed;
    }

    /** To be used on the loop. */
    public Gateway gateway() {
        return gateway;
    }

    public Loop loop() {
        return loop;
    }

    @Override
    public Telemetry telemetry() {
        return telemetry;
    }

    @Override
    public Inspector inspector() {
        return new DirectInspector(opsStores, loop, true);
    }

    @Override
    public Operator operator(Author by) {
        return new DirectOperator(opsStores, sweeps, loop, by);
    }

    /** To be used on the loop. */
    public Riders riders() {
        return riders;
    }

    /** To be used on the loop. */
    public Messaging messaging() {
        return messaging;
    }

    @Override
    public Features features() {
        return features;
    }

    @Override
    public Clock clock() {
        return membership.clock();
    }

    @Override
    public Optional<String> whyClosed() {
        return leaving
                ? Optional.of("This node is stopping.")
                : membership.hasJoined() ? Optional.empty() : Optional.of("This node is still starting.");
    }

    @Override
    public Optional<String> whyUnready() {
        return readiness.whyUnready();
    }

    @Override
    public List<String> problems() {
        return readiness.problems();
    }

    private void sweepAfterLoss(BitSet slots) {
        sweepScheduler.afterLoss(slots, settings.fleetLease, settings.presence.lease());
    }

    private final class FleetEvents implements Membership.Listener {
        @Override
        public String report() {
            return monitoring.report(requireNonNull(info), gateway.drainProgress());
        }

        @Override
        public void membersUpdated(MemberList memberList) {
            fallback.setEveryNodeListens(memberList.allHave(Capability.SPARES));
            fallback.followLayout();
            reaper.membersUpdated(memberList);
            messaging.membersUpdated(memberList);
            lookups.membersUpdated(memberList);
            monitoring.membersUpdated(memberList);
        }

        @Override
        public void shardRecovered(StoreIncident incident) {
            fallback.shardRecovered(incident.shard());
            monitoring.shardRecovered(incident);
            recovery.shardRecovered(incident);
            sweepScheduler.shardRecovered(settings.fleetLease);
            if (incident.lostWrites()) {
                reaper.lostWrites();
                riders.lostWrites(incident.shard());
                sweepAfterLoss(incident.shard().slots());
            }
            if (incident.shard().holds(membership.shards().registrySlot())) {
                reaper.registryRecovered();
                restoreStamp();
            }
        }

        private void restoreStamp() {
            loop.when(Stamps.restore(stores.deployment(), stores.live(), stores.durable()), same -> {}, failure -> {
                if (failure instanceof Refusal anotherDeployment) {
                    failed.complete(anotherDeployment);
                } else {
                    telemetry.failures(BackgroundWork.RECOVERY).accept(failure);
                }
            });
        }

        @Override
        public void suspectedDead() {
            recovery.restoreAfterSuspicion();
        }

        @Override
        public void nodeEnded() {
            recovery.reread();
        }

        @Override
        public void drainRequested() {
            if (gateway.isAccepting()) {
                LOG.info("Draining, as an operator asked");
                Futures.onSuccess(gateway.drain(), emptied -> LOG.info("Drained; safe to stop"));
            }
        }
    }
}
