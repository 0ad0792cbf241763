package dev.muster.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.Authenticator;
import dev.muster.core.bus.FallbackBus;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.gateway.Features;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.gateway.NodeBudgets;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.People;
import dev.muster.core.people.PeopleChanges;
import dev.muster.core.people.SearchIndexer;
import dev.muster.core.presence.ChangePublisher;
import dev.muster.core.presence.Presence;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.presence.SharedPresence;
import dev.muster.core.report.WorkerProbe;
import dev.muster.core.riders.Riders;
import dev.muster.core.riders.follow.Following;
import dev.muster.core.rooms.Rooms;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.Messaging;
import dev.muster.core.threads.Webhook;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The features that one loop runs: its connections, with their leases, watches, viewers and mailboxes. The node's main loop
 * is a worker too. It serves HTTP, and holds connections only if it is the only one.
 */
final class Worker {
    /** What all the workers of a node have in common. {@code whenChanged} is told, on any thread, of each account that changes. */
    record Shared(
            Stores stores,
            Authenticator tokens,
            Settings settings,
            Telemetry telemetry,
            Riders riders,
            SearchIndexer indexer,
            @Nullable Webhook webhook,
            NodeEvents events,
            Consumer<UserId> whenChanged,
            SharedPresence presence,
            LocalPolicies policies,
            UserWorkers connected,
            NodeBudgets budgets) {}

    /** What is one loop's own. */
    record Own(
            int number,
            Loop loop,
            LiveStore live,
            LoopContext context,
            FallbackBus publisher,
            TypedBus bus,
            Fences fences) {}

    final Loop loop;
    final Features features;
    final Gateway gateway;
    final Recovery recovery;
    final WorkerProbe probe;

    private final Own own;
    private final Settings settings;
    private final SearchIndexer indexer;

    Worker(Shared shared, Own own, boolean isMain) {
        this.own = own;
        loop = own.loop();
        settings = shared.settings();
        Telemetry telemetry = shared.telemetry();
        DurableStore durable = shared.stores().durable();
        LiveStore live = own.live();
        LoopContext context = own.context();
        TypedBus bus = own.bus();
        Fences fences = own.fences();
        UserWorkers connected = shared.connected().forWorker(own.number());

        indexer = shared.indexer().forLoop(loop, fences, context.scheduler()::lull);
        People people = new People(
                durable.directory(),
                durable.blocks(),
                indexer,
                fences,
                new PeopleChanges(this::holdersOf, context.self(), bus, telemetry),
                loop,
                telemetry,
                settings.maxFriends());
        Blocks blocks = new Blocks(
                durable.blocks(),
                people,
                () -> context.memberList().allHave(Capability.BLOCKS),
                loop,
                telemetry,
                settings.maxFriends());
        Nearby nearby = new Nearby(
                Wiring.nearbyPorts(live, durable, shared.events().sink),
                shared.policies(),
                connected,
                people,
                context,
                bus,
                loop,
                telemetry,
                settings.nearby);
        Messaging messaging = new Messaging(
                new Messaging.Ports(
                        durable.threads(),
                        durable.inboxIndex(),
                        durable.invitations(),
                        durable.directory(),
                        durable.blocks(),
                        live.leases()::routes,
                        shared.webhook(),
                        shared.events().sink,
                        connected,
                        shared.stores().deployment().id()),
                fences,
                context,
                bus,
                loop,
                telemetry,
                settings.threads);
        ChangePublisher changes = ChangePublisher.gathering(
                shared.presence(), settings.presence.debounce(), context, bus, loop, telemetry);
        Presence presence = new Presence(
                new Presence.Ports(
                        shared.events().leasesIn(live),
                        live.watchers(),
                        live.rosters(),
                        durable.lastSeen(),
                        new SessionHistory(durable.sessions(), fences, context.clock(), settings.history),
                        indexer::seen),
                shared.presence(),
                own.number(),
                Wiring.settleHandler(
                        live,
                        durable,
                        changes,
                        shared.events().transitions,
                        bus,
                        telemetry,
                        nearby.sharingService(),
                        shared.whenChanged(),
                        Wiring.notifier(messaging.missed(), settings)),
                people,
                context,
                bus,
                loop,
                telemetry,
                settings.presence);
        Rooms rooms = new Rooms(
                own.number(), messaging.fellows()::isMember, people, context, bus, loop, telemetry, settings.rooms);
        Following following = new Following(new Following.Context(
                live.lanes(),
                durable.riders(),
                people,
                bus,
                context.clock(),
                loop,
                telemetry.failures(BackgroundWork.RIDER_UPKEEP),
                settings.presence.maxWatched()));
        features = new Features(
                fences.guard(shared.tokens()),
                context.scheduler(),
                people,
                blocks,
                presence,
                nearby,
                shared.riders(),
                following,
                messaging,
                rooms);
        gateway = new Gateway(features, live.leases(), settings.gateway, shared.budgets(), loop, telemetry);
        recovery = new Recovery(features, live.shardMap(), loop, isMain, telemetry, settings.fleetLease);
        probe = new WorkerProbe(
                presence, messaging.traffic(), rooms, () -> Optional.ofNullable(gateway.drainProgress()), loop);
    }

    /** Subscribes. To be called on its loop, as are the methods below. */
    CompletableFuture<Void> start() {
        loop.every(settings.reread, recovery::reread);
        own.fences().onChange(features.presence()::fenceChanged);
        own.fences().onChange(slot -> features.following().fenceChanged());
        return CompletableFuture.allOf(
                features.people().start(),
                features.presence().start(),
                features.nearby().start(),
                features.messaging().start());
    }

    void membersUpdated(MemberList memberList) {
        own.publisher().setEveryNodeListens(memberList.allHave(Capability.SPARES));
        own.publisher().followLayout();
        features.messaging().membersUpdated(memberList);
    }

    void shardRecovered(StoreIncident incident) {
        own.publisher().shardRecovered(incident.shard());
        recovery.shardRecovered(incident);
    }

    /** Closes the sockets in paced batches, and leaves their leases for the devices to take up on another node. */
    CompletableFuture<Void> drain(int workers) {
        return gateway.drain(workers).thenCompose(emptied -> features.presence().released());
    }

    /** Closes the sockets, releases their leases and saves last seen. */
    CompletableFuture<Void> releaseAll() {
        CompletableFuture<Void> released = features.presence().releaseAll();
        gateway.close();
        return released;
    }

    /** Publishes what it was holding back, and completes when its queues for the durable store are empty. */
    CompletableFuture<Void> stop() {
        features.nearby().stop();
        return CompletableFuture.allOf(
                features.nearby().history().saved(),
                loop.doneOrAfter(
                        CompletableFuture.allOf(
                                indexer.flush(), features.messaging().missed().emptied()),
                        Lookups.LAST_WRITES_WITHIN));
    }

    /** A node reads a user's friends only once it holds their lease, and a watch reads again after its shard's loss. */
    private CompletableFuture<Optional<Set<NodeId>>> holdersOf(UserId user) {
        LoopContext context = own.context();
        if (!context.memberList().allHave(Capability.PEOPLE_INBOX)
                || context.store().isUntrusted(user)) {
            return completedFuture(Optional.empty());
        }
        return own.live()
                .leases()
                .inspect(user, Set.of())
                .thenApply(account -> Optional.of(Stream.concat(
                                account.watchers().stream(),
                                account.devices().stream().flatMap(device -> Stream.ofNullable(device.holder())))
                        .collect(Collectors.toCollection(LinkedHashSet::new))));
    }
}
