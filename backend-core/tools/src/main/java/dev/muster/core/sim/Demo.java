package dev.muster.core.sim;

import static java.util.concurrent.CompletableFuture.failedFuture;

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
import dev.muster.core.model.Refusal;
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
import dev.muster.core.text.Durations;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Three engines on one memory store and a throwaway data folder, with a crowd connected to them. */
public final class Demo implements Drills, AutoCloseable {
    public static final int USERS = 20_000;

    private static final List<String> NODES = List.of("demo-1", "demo-2", "demo-3");
    private static final long SEED = 1;
    private static final int ARRIVALS_PER_SECOND = 1_000;

    private final Closer parts;
    private final MemoryStore memory = new MemoryStore(Clock.system());
    private final List<DemoNode> nodes;
    private final Crowd crowd;
    private final List<ManualPhone> phones;
    private final DrillRunner drills;
    private final StadiumDrill stadiumDrill;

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
        CompletableFuture<Void> befriended = stores.durable()
                .directory()
                .befriend(Stream.concat(population.friendships().stream(), Stream.of(ChatPhone.friendship()))
                        .toList());
        TokenSigner signer = settings.signer(Secret.random());
        TokenVerifier tokens = new TokenVerifier(signer.secret(), signer.settings(), Clock.system());
        nodes = NODES.stream()
                .map(name -> parts.add(new DemoNode(name, stores, tokens, settings)))
                .toList();

        Loop loop = parts.add(new NettyLoop("crowd"));
        crowd = new Crowd(population, residents, List.copyOf(nodes), signer, loop);
        Engine first = nodes.get(0).engine();
        phones = ChatPhone.pair(
                nodes,
                SimulatedThreads.Opener.in(first),
                signer,
                settings.shared().radiusMeters(),
                loop);
        drills = parts.add(new DrillRunner());
        stadiumDrill = new StadiumDrill(
                Math.min(users, StadiumDrill.MAX_PEOPLE),
                List.copyOf(nodes),
                signer,
                loop,
                stores.durable().directory());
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

    @Override
    public CompletableFuture<String> killNode() {
        return drills.run(() -> {
            DemoNode victim = nodes.get(1);
            if (!victim.kill()) {
                throw DrillRunner.stillDown(NODES.get(1));
            }
            drills.undoLater(victim::restart);
            return NODES.get(1) + " was killed, and starts again in " + Durations.words(DrillRunner.DOWN_FOR) + ".";
        });
    }

    @Override
    public CompletableFuture<String> failShard() {
        return drills.run(() -> {
            memory.clearPartition(0);
            return "The memory store has no replicas, so partition 0 was emptied.";
        });
    }

    @Override
    public CompletableFuture<String> loseLiveStore() {
        return drills.run(() -> {
            memory.clear();
            return "The memory store was emptied.";
        });
    }

    @Override
    public CompletableFuture<String> reconnectStorm() {
        return crowd.reconnectAll();
    }

    @Override
    public CompletableFuture<String> stallNode() {
        return drills.repeat(
                DrillRunner.stalling(NODES.get(2)),
                DrillRunner.STALL_EVERY,
                () -> nodes.get(2).stall(DrillRunner.STALL));
    }

    @Override
    public CompletableFuture<String> slowShard() {
        return failedFuture(
                new Refusal(Refusal.Code.CONFLICT, "The demo has no Redis to slow down. Try this on Local cluster."));
    }

    @Override
    public CompletableFuture<String> floodFromOneUser() {
        return crowd.drills().flood();
    }

    @Override
    public CompletableFuture<String> badRelease() {
        return crowd.drills().badRelease();
    }

    @Override
    public CompletableFuture<String> stadium() {
        return stadiumDrill.start();
    }

    @Override
    public List<ManualPhone> phones() {
        return phones;
    }

    /** Stops the nodes without saving anything, because the demo's data folder is deleted too. */
    @Override
    public void close() {
        parts.close();
    }
}
