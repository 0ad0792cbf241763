package dev.muster.core.sim;

import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.auth.TokenVerifier;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.drills.Simulation;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Engine;
import dev.muster.core.node.Settings;
import dev.muster.core.node.Stores;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.sim.week.PastStores;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Three engines on one memory store and a throwaway data folder, with a crowd connected to them. */
public final class Demo implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Demo.class);
    private static final List<String> NODES = List.of("demo-1", "demo-2", "demo-3");
    private static final Duration CROWD_STEP = Duration.ofMillis(50);
    private static final int RECONNECTS_PER_SECOND = 300;
    private static final Duration LONGEST_RECONNECT = Duration.ofSeconds(12);

    /** What the first screen does not need waits for this long, and leaves it the cores. */
    private static final Duration FIRST_SCREEN = Duration.ofMillis(1_500);

    private static final long SEED = 1;
    private static final int ARRIVALS_PER_SECOND = 1_000;

    private final Closer parts;
    private final MemoryStore memory = new MemoryStore(Clock.system());
    private final List<DemoNode> nodes;
    private final Crowd crowd;
    private final DrillRunner drills;

    private Demo(DemoSize size, boolean withPast, Settings settings, Closer parts) {
        int users = size.users();
        Instant began = Instant.now();
        this.parts = parts;
        Path folder = parts.add(TempFolder.create("demo")).path();
        Stores stores = Stores.stamped(memory, parts.add(SqliteStore.create(folder)), settings);
        Residents residents = new Residents(users, SEED);
        Population population = residents.population();
        CompletableFuture<Void> named = Futures.every(residents.names().entrySet().stream()
                .map(user -> stores.durable()
                        .directory()
                        .patch(user.getKey(), new ProfilePatch(user.getValue(), null, null, null)))
                .toList());
        CompletableFuture<Void> befriended = stores.durable().directory().befriend(population.friendships());
        TokenSigner signer = settings.signer(Secret.random());
        TokenVerifier tokens = new TokenVerifier(signer.secret(), signer.settings(), Clock.system());
        nodes = NODES.stream()
                .map(name -> parts.add(new DemoNode(name, stores, tokens, settings)))
                .toList();

        Loop loop = new CoarseLoop(parts.add(new NettyLoop("crowd")), CROWD_STEP);
        crowd = new Crowd(population, residents, reconnectWithin(users), List.of(this::dialLivingNode), signer, loop);
        Engine first = nodes.get(0).engine();
        List<ManualPhone> phones = new PhonePair(
                        residents,
                        nodes,
                        crowd.network(),
                        new ThreadService.InProcess(first),
                        memory.leases(),
                        settings)
                .create(stores.durable().directory());
        Simulation.Past past = null;
        if (withPast) {
            PastStores pastStores =
                    new PastStores(stores.durable(), first.features().fences());
            past = new Simulation.Past(
                    began,
                    parts.add(new DemoPast(residents, pastStores, settings, began, crowd.arrived()))
                            .stored());
        }
        drills = new DrillRunner(
                new DrillRunner.Target(
                        new DemoFaults(nodes, memory, parts.add(new FaultRunner())),
                        memory,
                        stores.durable().directory(),
                        settings,
                        new Simulation(size.words(), past)),
                residents,
                crowd,
                phones);
        Futures.join(named);
        Futures.join(befriended);
        crowd.arrive(ARRIVALS_PER_SECOND, FIRST_SCREEN);
        DemoDispatch dispatch = new DemoDispatch(first.riders(), first.loop(), SEED);
        SimulatedRiders riders = parts.add(new SimulatedRiders(
                (rider, ping) -> first.loop().call(() -> dispatch.ping(rider, ping)), loop, SEED));
        loop.schedule(FIRST_SCREEN, () -> {
            residents.readStreets();
            SimulatedThreads.start(population, new ThreadService.InProcess(first), loop, crowd::addThread);
            riders.start(residents);
            Futures.when(
                    first.loop().call(dispatch::saveZones),
                    saved -> {},
                    failure -> LOG.warn("The demo's zones were not all saved: {}", Futures.message(failure)));
        });
    }

    /** Stands in for a load balancer. No drill kills every node. */
    private ClientSocket dialLivingNode(ClientSocket.Listener listener) {
        List<DemoNode> living = nodes.stream().filter(DemoNode::isAlive).toList();
        return living.get(ThreadLocalRandom.current().nextInt(living.size())).dial(listener);
    }

    /** The nodes share a machine with their clients, and would refuse a dead node's clients if they all came in a few seconds. */
    private static Duration reconnectWithin(int users) {
        Duration spread = Duration.ofSeconds(users / NODES.size() / RECONNECTS_PER_SECOND);
        return Collections.max(List.of(Crowd.RECONNECT_WITHIN, Collections.min(List.of(spread, LONGEST_RECONNECT))));
    }

    /** Blocks until the first users are arriving. The simulated week, if it has one, follows once they have arrived. */
    public static Demo start(DemoSize size, boolean withPast, Settings settings) {
        return Closer.build(parts -> new Demo(size, withPast, settings, parts));
    }

    /** Returns the first node's inspector. No drill kills that node. */
    public Inspector inspector() {
        return nodes.get(0).engine().inspector();
    }

    public Operator operator(Author by) {
        return nodes.get(0).engine().operator(by);
    }

    public Drills drills() {
        return drills;
    }

    /** Stops the nodes without saving anything, because the demo's data folder is deleted too. */
    @Override
    public void close() {
        parts.close();
    }
}
