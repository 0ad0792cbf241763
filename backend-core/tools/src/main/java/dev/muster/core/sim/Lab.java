package dev.muster.core.sim;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.NodeProcess;
import dev.muster.core.local.Ports;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Futures;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.text.Durations;
import io.lettuce.core.api.sync.RedisCommands;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** A real Redis Cluster, two node processes on a shared SQLite file, and simulated users. Closing it stops them all. */
public final class Lab implements Drills, AutoCloseable {

    private static final List<String> NODES = List.of("lab-1", "lab-2");
    private static final long SEED = 1;
    private static final Duration PAUSE = ofMillis(450);
    private static final Duration PAUSE_EVERY = ofMillis(530);

    private final Closer parts;
    private final Path folder;
    private final LocalRedis redis;
    private final StoreOptions stores;
    private final Map<String, ChildProcess> processes = new ConcurrentHashMap<>();
    private final Map<String, NodeProcess> nodes = new ConcurrentSkipListMap<>();
    private final SocketLoad load;
    private final DrillRunner drills;
    private final StadiumDrill stadiumDrill;

    private Lab(int users, Closer parts) {
        this.parts = parts;
        Residents residents = new Residents(users, SEED);
        residents.readStreets();
        folder = parts.add(TempFolder.create("lab")).path();
        redis = parts.add(LocalRedis.cluster());
        stores = new StoreOptions(folder.resolve("data"), redis.uri(), null, Secrets.NONE);
        parts.add(() -> processes.values().forEach(ChildProcess::close));
        NODES.forEach(name -> launch(name, Ports.free(), Ports.free()));
        NODES.forEach(this::awaitReady);
        TokenSigner signer = signer();
        ApiClient api = new ApiClient(nodes().get(0).api().toString(), signer.forRole(Role.SERVICE, "lab", ofDays(7)));
        load = parts.add(new SocketLoad(
                residents.population(),
                residents,
                nodes().stream().map(NodeProcess::socket).toList(),
                api,
                signer));
        load.name(api, residents.names());
        Futures.join(load.befriend(api, ChatPhone.friendship()));
        drills = parts.add(new DrillRunner());
        stadiumDrill = new StadiumDrill(
                Math.min(users, StadiumDrill.MAX_PEOPLE),
                load.nodes(),
                signer,
                load.loop(),
                parts.add(SqliteStore.open(stores.folder().path())).directory());
    }

    /** Blocks until the nodes are ready. */
    public static Lab start(int users) {

        SocketLoad.checkSize(users);
        return Closer.build(parts -> new Lab(users, parts));
    }

    /** Returns the lab's stores, for attaching a console or a command. */
    public StoreOptions stores() {
        return stores;
    }

    public TokenSigner signer() {
        return Settings.defaults().signer(stores.folder().secret(Secrets.NONE).orElseThrow());
    }

    public List<NodeProcess> nodes() {
        return List.copyOf(nodes.values());
    }

    @Override
    public CompletableFuture<String> killNode() {
        return drills.run(() -> {
            NodeProcess victim = nodes().get(1);
            ChildProcess process = requireNonNull(processes.get(victim.name()));
            if (!process.isAlive()) {
                throw DrillRunner.stillDown(victim.name());
            }
            process.close();
            drills.undoLater(() -> {
                launch(victim.name(), victim.socket().getPort(), victim.api().getPort());
                awaitReady(victim.name());
            });
            return victim.name() + " was killed, and starts again in " + Durations.words(DrillRunner.DOWN_FOR) + ".";
        });
    }

    /** Kills the second primary. The first is spared, because its address is the one that the lab prints. */
    @Override
    public CompletableFuture<String> failShard() {
        return drills.run(() -> {
            if (!redis.ports().stream().allMatch(port -> redis.process(port).isAlive())) {
                throw DrillRunner.stillDown("A Redis server");
            }
            int victim = redis.primaries().get(1);
            redis.process(victim).close();
            drills.undoLater(() -> redis.restart(victim));
            return "The primary on port " + victim + " was killed, and comes back as a replica in "
                    + Durations.words(DrillRunner.DOWN_FOR) + ".";
        });
    }

    @Override
    public CompletableFuture<String> loseLiveStore() {
        return drills.run(() -> {
            redis.primaries().forEach(port -> redis.on(port, RedisCommands::flushall));
            return "Every primary was flushed.";
        });
    }

    @Override
    public CompletableFuture<String> reconnectStorm() {
        return load.reconnectAll();
    }

    @Override
    public CompletableFuture<String> stallNode() {
        String victim = NODES.get(1);
        return drills.repeat(DrillRunner.stalling(victim), DrillRunner.STALL_EVERY, () -> {
            ChildProcess process = requireNonNull(processes.get(victim));
            process.freeze();
            drills.after(DrillRunner.STALL, process::thaw);
        });
    }

    @Override
    public CompletableFuture<String> slowShard() {
        return drills.run(() -> redis.primaries().get(1).toString())
                .thenCompose(port -> drills.repeat(
                        "The primary on port " + port + " answers up to " + PAUSE.toMillis() + " ms late.",
                        PAUSE_EVERY,
                        () -> redis.on(Integer.parseInt(port), server -> server.clientPause(PAUSE.toMillis()))));
    }

    @Override
    public CompletableFuture<String> floodFromOneUser() {
        return load.drills().flood();
    }

    @Override
    public CompletableFuture<String> badRelease() {
        return load.drills().badRelease();
    }

    @Override
    public CompletableFuture<String> stadium() {
        return stadiumDrill.start();
    }

    @Override
    public List<ManualPhone> phones() {
        return load.phones();
    }

    @Override
    public void close() {
        parts.close();
    }

    private void launch(String name, int port, int apiPort) {
        processes.put(
                name,
                NodeProcess.launch(
                        name,
                        port,
                        apiPort,
                        stores,
                        folder,
                        List.of("-Xmx512m", "-XX:+UseSerialGC"),
                        Map.of("deployment.name", "lab", "presence.history", "1d")));
    }

    private void awaitReady(String name) {
        nodes.put(name, NodeProcess.whenReady(name, requireNonNull(processes.get(name))));
    }
}
