package dev.muster.core.sim;

import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.auth.TokenVerifier;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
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
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Three engines on one memory store and a throwaway data folder, with a crowd connected to them. */
public final class Demo implements AutoCloseable {
    public static final int USERS = 10_000;

    private static final List<String> NODES = List.of("demo-1", "demo-2", "demo-3");
    private static final Duration CROWD_STEP = Duration.ofMillis(50);
    private static final int RECONNECTS_PER_SECOND = 300;
    private static final Duration LONGEST_RECONNECT = Duration.ofSeconds(12);
    private static final long SEED = 1;
    private static final int ARRIVALS_PER_SECOND = 1_000;

    private final Closer parts;
    private final MemoryStore memory = new MemoryStore(Clock.system());
    private final List<DemoNode> nodes;
    private final Crowd crowd;
    private final DrillRunner drills;

    private Demo(int users, Settings settings, Closer parts) {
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
        crowd = new Crowd(population, residents, reconnectWithin(users), List.copyOf(nodes), signer, loop);
        Engine first = nodes.get(0).engine();
        List<ManualPhone> phones = new PhonePair(
                        residents, nodes, crowd.network(), SimulatedThreads.Opener.in(first), memory.leases(), settings)
                .create(stores.durable().directory());
        drills = new DrillRunner(
                new DrillRunner.Target(
                        new DemoFaults(nodes, memory, parts.add(new FaultRunner())),
                        memory,
                        stores.durable().directory(),
                        settings),
                residents,
                crowd,
                phones);
        Futures.join(named);
        Futures.join(befriended);
        residents.readStreets();
        crowd.arrive(ARRIVALS_PER_SECOND);
        SimulatedThreads.start(population, SimulatedThreads.Opener.in(first), loop, crowd::addThread);
        parts.add(SimulatedRiders.start(
                residents,
                SEED,
                (rider, ping) -> first.loop().call(() -> first.riders().pings().ping(rider, ping)),
                loop));
    }

    /** The nodes share a machine with their clients, and would refuse a dead node's clients if they all came in a few seconds. */
    private static Duration reconnectWithin(int users) {
        Duration spread = Duration.ofSeconds(users / NODES.size() / RECONNECTS_PER_SECOND);
        return Collections.max(List.of(Crowd.RECONNECT_WITHIN, Collections.min(List.of(spread, LONGEST_RECONNECT))));
    }

    /** Blocks until the first users are arriving. */
    public static Demo start(int users, Settings settings) {
        return Closer.build(parts -> new Demo(users, settings, parts));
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
