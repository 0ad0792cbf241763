package dev.muster.core.sim;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Engine;
import dev.muster.core.node.Settings;
import dev.muster.core.node.Stores;
import dev.muster.core.node.Version;
import dev.muster.core.ops.About;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.people.Mint;
import dev.muster.core.people.Secret;
import dev.muster.core.people.Tokens;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Three engines on one memory store and a throwaway data folder, with a crowd connected to them. */
public final class Demo implements AutoCloseable {
    public static final int USERS = 20_000;

    private static final List<String> NODES = List.of("demo-1", "demo-2", "demo-3");
    private static final long SEED = 1;
    private static final int ARRIVALS_PER_SECOND = 1_500;

    private final Closer parts;
    private final List<Engine> engines = new ArrayList<>();

    private Demo(int users, Settings settings, Closer parts) {
        this.parts = parts;
        Path folder = parts.add(Scratch.create("demo")).path();
        Stores stores =
                Stores.stamped(new MemoryStore(Clock.system()), parts.add(SqliteStore.create(folder)), settings);
        Population population = Population.of(users, SEED);
        CompletableFuture<Void> befriended = stores.durable().directory().befriend(population.friendships());

        Mint mint = settings.mint(Secret.random());
        Tokens tokens = new Tokens(mint.secret(), mint.settings(), Clock.system());
        for (String name : NODES) {
            Instant now = Instant.now();
            Engine engine = new Engine(
                    new NodeId(name, Clock.micros(now)),
                    stores,
                    stores.live().openBus(),
                    tokens,
                    settings,
                    parts.add(new NettyLoop(name)));
            Futures.join(engine.start(new About(Version.current(), now, null, null)));
            engines.add(engine);
        }
        Crowd crowd = new Crowd(
                population, engines.stream().map(DirectLine::dialer).toList(), mint, parts.add(new NettyLoop("crowd")));
        Futures.join(befriended);
        crowd.arrive(ARRIVALS_PER_SECOND);
    }

    /** Blocks until the first users are arriving. */
    public static Demo start(int users, Settings settings) {
        return Closer.build(parts -> new Demo(users, settings, parts));
    }

    public Inspector inspector() {
        return engines.get(0).inspector();
    }

    public Operator operator() {
        return engines.get(0).operator();
    }

    /** Nothing is saved, because nothing is kept. */
    @Override
    public void close() {
        parts.close();
    }
}
