package dev.muster.core.bench;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.WireEnum;
import dev.muster.core.node.Closer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Measures the CPU time and heap that connections cost a server. Each round connects to, warms up and measures every
 * server in turn, so that a noisy period on the machine affects them all alike.
 */
public record SocketsBench(Work work, int sockets, int rounds, Duration time, Consumer<String> progress) {
    private static final int FRIENDS = 200;

    public enum Work implements WireEnum {
        /** An operation is a heartbeat and its answer. */
        HEARTBEATS(1, 2),
        /** An operation is one watcher's frame. */
        CHANGES(SocketUsers.WATCHES, 20);

        private final int operations;

        private final int everySeconds;

        Work(int operations, int everySeconds) {
            this.operations = operations;
            this.everySeconds = everySeconds;
        }
    }

    /** CPU time and Redis commands are per operation. {@code p99Millis} excludes the server's debounce. */
    public record Round(double cpuMicros, double redisCommands, double p99Millis, long failed) {}

    public record Result(String contender, List<Round> rounds) {}

    /** Bytes of heap per connection. */
    public record Heap(String contender, long idleBytes, long watchingBytes) {}

    /** Measures Muster alone. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            return run(musters(parts));
        }
    }

    /** Measures the heap of one node on Redis: with idle connections, and then with 200 friends and 15 watches each. */
    public static Heap heap(int sockets) {
        try (Closer parts = new Closer()) {
            return heap(ServerUnderTest.muster(parts.add(LocalRedis.single()), 1, sockets, FRIENDS, parts), sockets);
        }
    }

    static Heap heap(ServerUnderTest server, int sockets) {
        // The first connections make the server load classes and caches, which must not count as a cost per connection.
        try (SocketUsers first = new SocketUsers(server, 2 * SocketUsers.WATCHES)) {
            first.watch();
        }
        long empty = server.heap().getAsLong();
        try (SocketUsers socketUsers = new SocketUsers(server, sockets)) {
            server.awaitIdle();
            long idle = server.heap().getAsLong();
            socketUsers.watch();
            server.awaitIdle();
            return new Heap(
                    server.name(), (idle - empty) / sockets, (server.heap().getAsLong() - empty) / sockets);
        }
    }

    List<ServerUnderTest> musters(Closer parts) {
        LocalRedis redis = parts.add(LocalRedis.single());
        return work == Work.CHANGES
                ? List.of(ServerUnderTest.muster(redis, 2, sockets, 2 * SocketUsers.WATCHES, parts))
                : List.of(
                        ServerUnderTest.muster(null, 1, sockets, 0, parts),
                        ServerUnderTest.muster(redis, 1, sockets, 0, parts));
    }

    List<Result> run(List<ServerUnderTest> servers) {
        List<Result> results = servers.stream()
                .map(server -> new Result(server.name(), new ArrayList<>()))
                .toList();
        for (int round = 1; round <= rounds; round++) {
            for (int i = 0; i < servers.size(); i++) {
                progress.accept("Round " + round + " of " + rounds + ": " + work.word() + ", "
                        + servers.get(i).name());
                // The first warm-up is the longest, because the JIT compilers have the most to do.
                results.get(i).rounds().add(measure(servers.get(i), time.multipliedBy(round == 1 ? 8 : 2)));
                servers.get(i).awaitIdle();
            }
        }
        return results;
    }

    private Round measure(ServerUnderTest server, Duration warmUp) {
        try (SocketUsers socketUsers = new SocketUsers(server, sockets)) {
            if (work == Work.CHANGES) {
                socketUsers.watch();
            }
            server.awaitIdle();
            int perSecond = sockets / work.everySeconds;
            AtomicInteger turns = new AtomicInteger();
            IntFunction<CompletableFuture<?>> operation = any -> work == Work.CHANGES
                    ? socketUsers.changeState(turns.getAndIncrement())
                    : socketUsers.heartbeat(turns.getAndIncrement());
            FixedRateLoad.run(perSecond, warmUp, operation);
            long commands = server.redisCommands();
            Duration cpu = server.cpu();
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, operation);
            double operations = Math.max(1, score.done() * work.operations);
            return new Round(
                    server.cpu().minus(cpu).toNanos() / 1e3 / operations,
                    (server.redisCommands() - commands) / operations,
                    score.p99Millis()
                            - (work == Work.CHANGES ? server.debounce().toMillis() : 0),
                    score.failed());
        }
    }
}
