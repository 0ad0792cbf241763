package dev.muster.core.local;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.node.Closer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Real {@code redis-server} processes on loopback, which keep nothing on the disk. */
public final class LocalRedis implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String PROGRAM = "redis-server";
    private static final int SHARDS = 3;
    private static final Duration TIMEOUT = ofSeconds(60);

    private final TempFolder folder = TempFolder.create("redis");
    private final RedisClient client = RedisClient.create();
    private final Map<Integer, List<String>> commands = new LinkedHashMap<>();
    private final Map<Integer, ChildProcess> processes = new LinkedHashMap<>();

    private LocalRedis() {}

    public static boolean isInstalled() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .anyMatch(directory -> new File(directory, PROGRAM).canExecute());
    }

    /** Starts one server, with any further options of {@code redis-server}. */
    public static LocalRedis single(String... options) {
        return start(redis -> redis.launch(List.of(options)));
    }

    /** Starts three primaries, each with a replica that has caught up. The primaries are the first three ports. */
    public static LocalRedis cluster() {
        return start(redis -> redis.formCluster(SHARDS, SHARDS, 2_000));
    }

    /** Starts three primaries, none of which anything can replace. */
    public static LocalRedis clusterWithoutReplicas() {
        return start(redis -> redis.formCluster(SHARDS, 0, 2_000));
    }

    /** Primaries alone, with Redis's own timeout, since a short one makes many servers gossip hard. */
    public static LocalRedis clusterOf(int shards) {
        return start(redis -> redis.formCluster(shards, 0, 15_000));
    }

    private static LocalRedis start(Consumer<LocalRedis> setUp) {
        if (!isInstalled()) {
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    "A local cluster needs redis-server (7.0 or later) on the PATH. Install it with your system's package manager.");
        }
        return Closer.build(parts -> {
            LocalRedis redis = parts.add(new LocalRedis());
            setUp.accept(redis);
            return redis;
        });
    }

    public String uri() {
        return "redis://" + HOST + ":" + ports().get(0);
    }

    public List<Integer> ports() {
        return List.copyOf(processes.keySet());
    }

    public ChildProcess process(int port) {
        return requireNonNull(processes.get(port));
    }

    /** Returns the ports of the primaries that are running. */
    public List<Integer> primaries() {
        return ports().stream()
                .filter(port -> process(port).isAlive()
                        && on(port, server -> server.info("replication").contains("role:master")))
                .toList();
    }

    /** Starts a server again after it was killed: empty, but with its place in the cluster. */
    public void restart(int port) {
        ChildProcess process = ChildProcess.start(
                requireNonNull(commands.get(port)), Map.of(), folder.path().resolve(port + ".log"));
        processes.put(port, process);
        process.awaitOutput("(?i)ready to accept connections", TIMEOUT);
    }

    /** Runs commands on one server. */
    public <T> T on(int port, Function<RedisCommands<String, String>, T> work) {
        try (StatefulRedisConnection<String, String> connection = client.connect(RedisURI.create(HOST, port))) {
            return work.apply(connection.sync());
        }
    }

    /** One of the numbers in a server's {@code INFO stats}. */
    public long statistic(int port, String name) {
        return Long.parseLong(this.<String>on(port, server -> server.info("stats"))
                .replaceFirst("(?s).*\\b" + name + ":(\\d+).*", "$1"));
    }

    private void launch(List<String> options) {
        int port = Ports.free();
        List<String> command = new ArrayList<>(List.of(
                PROGRAM,
                "--bind",
                HOST,
                "--port",
                "" + port,
                "--dir",
                folder.path().toString()));
        command.addAll(List.of("--save", "", "--dbfilename", port + ".rdb", "--repl-diskless-load", "swapdb"));
        command.addAll(options);
        commands.put(port, command);
        restart(port);
    }

    private void formCluster(int shards, int replicas, int timeoutMillis) {
        List<Integer> busPorts = new ArrayList<>();
        for (int i = 0; i < shards + replicas; i++) {
            busPorts.add(Ports.free());
            launch(List.of(
                    "--cluster-enabled",
                    "yes",
                    "--cluster-port",
                    busPorts.get(i).toString(),
                    "--cluster-config-file",
                    "nodes-" + i + ".conf",
                    "--cluster-node-timeout",
                    Integer.toString(timeoutMillis),
                    "--cluster-require-full-coverage",
                    "no",
                    "--repl-diskless-sync-delay",
                    "0",
                    "--repl-ping-replica-period",
                    "1"));
        }
        List<Integer> ports = ports();
        for (int i = 0; i < shards; i++) {
            int shard = i;
            int[] slots = IntStream.range(shard * SlotRange.COUNT / shards, (shard + 1) * SlotRange.COUNT / shards)
                    .toArray();
            on(ports.get(i), server -> server.clusterSetConfigEpoch(shard + 1) + server.clusterAddSlots(slots));
        }
        for (int i = 1; i < ports.size(); i++) {
            int later = i;
            on(
                    ports.get(i),
                    server -> IntStream.range(0, later)
                            .mapToObj(j -> meet(server, ports.get(j), busPorts.get(j)))
                            .toList());
        }
        awaitAll(
                ports,
                server -> server.clusterNodes()
                                .lines()
                                .filter(line -> !line.contains("handshake"))
                                .count()
                        == ports.size());
        for (int i = 0; i < replicas; i++) {
            String primary = on(ports.get(i), RedisCommands::clusterMyId);
            on(ports.get(shards + i), server -> server.clusterReplicate(primary));
        }
        awaitAll(
                ports.subList(shards, ports.size()),
                server -> server.info("replication").contains("master_link_status:up"));
        awaitAll(
                ports,
                server -> server.clusterInfo().contains("cluster_state:ok")
                        && server.clusterNodes()
                                        .lines()
                                        .filter(line -> line.contains("slave"))
                                        .count()
                                == replicas);
    }

    /** Sends {@code CLUSTER MEET}. Lettuce's own {@code clusterMeet} cannot name the bus port. */
    public void meet(int port, int otherPort, int otherBusPort) {
        on(port, server -> meet(server, otherPort, otherBusPort));
    }

    private static String meet(RedisCommands<String, String> server, int otherPort, int otherBusPort) {
        StringCodec text = StringCodec.UTF8;
        return server.dispatch(
                CommandType.CLUSTER,
                new StatusOutput<>(text),
                new CommandArgs<>(text).add("MEET").add(HOST).add(otherPort).add(otherBusPort));
    }

    private void awaitAll(List<Integer> ports, Function<RedisCommands<String, String>, Boolean> ready) {
        for (int port : ports) {
            if (!on(port, server -> Polling.until(TIMEOUT, () -> ready.apply(server)))) {
                throw new Unavailable("The Redis Cluster did not form. One server printed:\n"
                        + process(port).output());
            }
        }
    }

    @Override
    public void close() {
        client.shutdown();
        processes.values().forEach(ChildProcess::close);
        folder.close();
    }
}
