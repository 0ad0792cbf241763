package dev.muster.core.bench;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.WireEnum;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Settings;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.telemetry.Count;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the socket benchmarks on Muster, on {@link BareNettyServer} ("the floor") and on Socket.IO ("the peer"), and
 * prints the ratios. {@code scripts/bench} starts it.
 */
public final class Comparison {
    private static final int SOCKETS = 10_000;
    private static final int ROUNDS = 5;
    private static final Duration TIME = ofSeconds(3);
    private static final TokenSigner SIGNER = Settings.defaults().signer(Secret.random());
    private static final String PEER = "backend-core/tests/src/test/peer/server.js";

    private static final String LOGGING = "logback.configurationFile";

    private Comparison() {}

    /** Takes any of {@code heartbeats}, {@code changes}, {@code sessions} and {@code heap}. */
    public static void main(String... names) {
        for (String name : names) {
            try (Closer parts = new Closer()) {
                if (name.equals("heap")) {
                    heap(parts);
                } else {
                    cpu(WireEnum.parse(SocketsBench.Work.class, name).orElseThrow(), parts);
                }
            }
        }
    }

    private static void cpu(SocketsBench.Work work, Closer parts) {
        SocketsBench bench = new SocketsBench(work, SOCKETS, ROUNDS, TIME, System.err::println);
        List<ServerUnderTest> all = new ArrayList<>(List.of(
                floor(parts),
                switch (work) {
                    case HEARTBEATS -> peer(null, 1, parts);
                    case CHANGES -> peer(parts.add(LocalRedis.single()), 2, parts);
                    case SESSIONS -> peer(parts.add(LocalRedis.single()), 1, parts);
                }));
        all.addAll(bench.musters(parts));
        List<SocketsBench.Result> results = bench.run(all);
        String row = "%-18s %-20s %-20s %-20s %-20s %-22s %-20s %s%n";
        System.out.printf(
                row,
                work,
                "CPU µS",
                "OF IT IN REDIS",
                "TO THE FLOOR",
                "TO SOCKET.IO",
                "REDIS COMMANDS",
                "P99 MS",
                "FAILED");
        for (SocketsBench.Result result : results) {
            System.out.printf(
                    row,
                    result.contender(),
                    MedianRange.of(result.rounds(), SocketsBench.Round::cpuMicros),
                    MedianRange.of(result.rounds(), SocketsBench.Round::redisMicros),
                    ratio(result, results.get(0)),
                    ratio(result, results.get(1)),
                    MedianRange.of(result.rounds(), SocketsBench.Round::redisCommands),
                    MedianRange.of(result.rounds(), SocketsBench.Round::p99Millis),
                    result.rounds().stream()
                            .mapToLong(SocketsBench.Round::failed)
                            .sum());
        }
        if (work == SocketsBench.Work.CHANGES) {
            ServerUnderTest muster = all.get(all.size() - 1);
            System.out.println("Changes in each of Muster's publishes: "
                    + MedianRange.format(
                            (double) muster.total(Count.CHANGES_PUBLISHED) / muster.total(Count.CHANGE_PUBLISHES)));
        }
    }

    private static void heap(Closer parts) {
        String row = "%-18s %-12s %s%n";
        System.out.printf(row, "HEAP", "BYTES IDLE", "WATCHING");
        for (SocketsBench.Heap heap : List.of(
                SocketsBench.heap(floor(parts), SOCKETS),
                SocketsBench.heap(peer(parts.add(LocalRedis.single()), 1, parts), SOCKETS),
                SocketsBench.heap(SOCKETS))) {
            System.out.printf(row, heap.contender(), heap.idleBytes(), heap.watchingBytes());
        }
    }

    /** Calculates the ratio separately for each round. */
    private static MedianRange ratio(SocketsBench.Result one, SocketsBench.Result other) {
        return MedianRange.of(
                IntStream.range(0, ROUNDS).boxed().toList(),
                round -> one.rounds().get(round).cpuMicros()
                        / other.rounds().get(round).cpuMicros());
    }

    private static ServerUnderTest floor(Closer parts) {
        List<String> options = new ArrayList<>(BenchNode.JAVA_OPTIONS);
        options.add("-D" + LOGGING + "=" + System.getProperty(LOGGING));
        ChildProcess server = start(ChildProcess.java(options, BareNettyServer.class.getName(), List.of()), parts);
        return new ServerUnderTest(
                "The floor",
                List.of(URI.create("ws://" + address(server) + "/")),
                dialer -> dialer,
                SIGNER,
                List.of(server.pid()),
                () -> ProcessUsage.heapOf(server.pid()),
                Duration.ZERO,
                null,
                List.of());
    }

    private static ServerUnderTest peer(LocalRedis redis, int count, Closer parts) {
        List<ChildProcess> servers = Stream.generate(
                        () -> start(List.of("node", "--expose-gc", PEER, redis == null ? "" : redis.uri()), parts))
                .limit(count)
                .toList();
        return new ServerUnderTest(
                "Socket.IO",
                servers.stream()
                        .map(server -> URI.create("ws://" + address(server) + "/socket.io/?EIO=4&transport=websocket"))
                        .toList(),
                dialer -> listener -> new SocketIoSocket(dialer, listener),
                SIGNER,
                ServerUnderTest.withRedis(servers.stream().map(ChildProcess::pid), redis),
                () -> Long.parseLong(
                        Futures.join(new ApiClient(address(servers.get(0)), "none").send("GET", "/heap", null))),
                Duration.ZERO,
                redis,
                List.of());
    }

    private static ChildProcess start(List<String> command, Closer parts) {
        return parts.add(ChildProcess.start(
                command,
                Map.of(),
                parts.add(TempFolder.create("contender")).path().resolve("log")));
    }

    private static String address(ChildProcess server) {
        return "127.0.0.1:"
                + server.awaitOutput("ready: (\\d+)\\R", ofMinutes(1)).group(1);
    }
}
