package dev.muster.core.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.muster.core.client.ApiClient;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.people.Mint;
import dev.muster.core.people.Role;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;

/** A real Redis Cluster, two node processes on a shared SQLite file, and load. Closing it stops them all. */
public final class Lab implements AutoCloseable {
    private static final String MAIN_CLASS = "dev.muster.core.cli.Muster";
    private static final List<String> NODES = List.of("lab-1", "lab-2");
    private static final long SEED = 1;

    /** One node's process. */
    public record Running(String name, long pid, URI socket, URI api) {}

    private final Closer parts;
    private final StoreOptions stores;
    private final List<Running> nodes = new ArrayList<>();

    private Lab(int users, Closer parts) {
        this.parts = parts;
        Path folder = parts.add(Scratch.create("lab")).path();
        LocalRedis redis = parts.add(LocalRedis.cluster());
        stores = new StoreOptions(folder.resolve("data"), redis.uri(), null, Secrets.NONE);
        List<Child> processes = NODES.stream()
                .map(name -> parts.add(launch(name, redis, folder)))
                .toList();
        for (Child process : processes) {
            MatchResult ready = process.awaitOutput("muster node (\\S+) ready: (\\S+) (\\S+)\\R", ofMinutes(2));
            nodes.add(
                    new Running(ready.group(1), process.pid(), URI.create(ready.group(2)), URI.create(ready.group(3))));
        }
        Mint mint = mint();
        ApiClient api = new ApiClient(nodes.get(0).api().toString(), mint.forRole(Role.SERVICE, "lab", ofHours(1)));
        parts.add(
                new Simulation(users, SEED, nodes.stream().map(Running::socket).toList(), api, mint));
    }

    /** Blocks until the nodes are ready. */
    public static Lab start(int users) {
        if (!LocalRedis.isInstalled()) {
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    "A local cluster needs redis-server (7.0 or later) on the PATH. Install it with your system's package manager.");
        }
        Simulation.checkSize(users);
        return Closer.build(parts -> new Lab(users, parts));
    }

    /** What to attach to. */
    public StoreOptions stores() {
        return stores;
    }

    public Mint mint() {
        return Settings.defaults().mint(stores.folder().secret(Secrets.NONE).orElseThrow());
    }

    public List<Running> nodes() {
        return List.copyOf(nodes);
    }

    @Override
    public void close() {
        parts.close();
    }

    private Child launch(String name, LocalRedis redis, Path folder) {
        return Child.start(
                Child.java(
                        List.of("-Xmx512m", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + folder),
                        MAIN_CLASS,
                        List.of(
                                "node",
                                "--name",
                                name,
                                "--port",
                                "0",
                                "--api-port",
                                "0",
                                "--redis",
                                redis.uri(),
                                "--data",
                                stores.folder().path().toString(),
                                "--set",
                                "deployment.name=lab")),
                Map.of(),
                folder.resolve(name + ".log"));
    }
}
