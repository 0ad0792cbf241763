package dev.muster.core.bench;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.WireEnum;
import dev.muster.core.node.Closer;
import dev.muster.core.people.Friendship;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
        HEARTBEATS(1, 2, 3),
        /** An operation is one watcher's frame. */
        CHANGES(SocketUsers.WATCHES, 20, 6),
        /** An operation is a visit by one of the {@link Visitors}, with its close. */
        SESSIONS(1, 20, 10);

        private final int operations;

        private final int everySeconds;

        /** As a multiple of a round's time. Work that runs more code takes the JIT compilers longer. */
        private final int firstWarmUp;

        Work(int operations, int everySeconds, int firstWarmUp) {
            this.firstWarmUp = firstWarmUp;
            this.operations = operations;
            this.everySeconds = everySeconds;
        }

        /** How many operations each turn of the load makes. */
        int operations() {
            return operations;
        }

        int turnsPerSecond(int sockets) {
            return sockets / everySeconds;
        }
    }

    /** CPU time and Redis commands are per operation, and {@code redisMicros} is Redis's part of the CPU time. {@code p99Millis} excludes the server's debounce. */
    public record Round(double cpuMicros, double redisMicros, double redisCommands, double p99Millis, long failed) {}

    public record Result(String contender, List<Round> rounds) {}

    /** Bytes of heap per connection. */
    public record Heap(String contender, long idleBytes, long watchingBytes) {}

    /** Measures Muster alone. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            return run(musters(parts));
        }
    }

    /** Measures the heap of one node on Redis, with two workers: with idle connections, and then with 200 friends and 15 watches each. */
    public static Heap heap(int sockets) {
        try (Closer parts = new Closer()) {
            List<Friendship> friendships = SocketUsers.friendships(sockets / 2, FRIENDS);
            return heap(
                    ServerUnderTest.muster(
                            parts.add(LocalRedis.single()), 1, friendships, Map.of("node.workers", "2"), parts),
                    sockets);
        }
    }

    static Heap heap(ServerUnderTest server, int sockets) {
        // The first connections make the server load classes and caches, which must not count as a cost per connection.
        try (SocketUsers first = new SocketUsers(server, 2 * SocketUsers.WATCHES)) {
            first.watch();
        }
        long empty = server.heap().getAsLong();
        try (SocketUsers socketUsers = new SocketUsers(server, sockets / 2).withLaptops(server)) {
            server.awaitIdle();
            long idle = server.heap().getAsLong();
            socketUsers.watch();
            socketUsers.watchOnLaptops();
            server.awaitIdle();
            return new Heap(
                    server.name(), (idle - empty) / sockets, (server.heap().getAsLong() - empty) / sockets);
        }
    }

    List<ServerUnderTest> musters(Closer parts) {
        LocalRedis redis = parts.add(LocalRedis.single());
        List<Friendship> friendships = SocketWorkload.friendships(work, sockets);
        ServerUnderTest onRedis =
                ServerUnderTest.muster(redis, work == Work.CHANGES ? 2 : 1, friendships, Map.of(), parts);
        return work == Work.HEARTBEATS
                ? List.of(ServerUnderTest.muster(null, 1, friendships, Map.of(), parts), onRedis)
                : List.of(onRedis);
    }

    List<Result> run(List<ServerUnderTest> servers) {
        List<Result> results = servers.stream()
                .map(server -> new Result(server.name(), new ArrayList<>()))
                .toList();
        for (int round = 1; round <= rounds; round++) {
            for (int i = 0; i < servers.size(); i++) {
                progress.accept("Round " + round + " of " + rounds + ": " + work.word() + ", "
                        + servers.get(i).name());
                results.get(i).rounds().add(measure(servers.get(i), round == 1));
                servers.get(i).awaitIdle();
            }
        }
        return results;
    }

    private Round measure(ServerUnderTest server, boolean isFirst) {
        try (SocketWorkload load = new SocketWorkload(server, work, sockets)) {
            int perSecond = work.turnsPerSecond(sockets);
            IntFunction<CompletableFuture<?>> operation = any -> load.next();
            if (isFirst) {
                // At the measured rate, the JIT compilers would take minutes to find all that is hot.
                SaturatingLoad.run(load.atOnce(), time.multipliedBy(work.firstWarmUp), load::next);
                server.awaitIdle();
                FixedRateLoad.run(perSecond, time.multipliedBy(2), operation);
            }
            FixedRateLoad.run(perSecond, time, operation);
            long commands = server.redisCommands();
            Duration cpu = server.cpu();
            Duration redisCpu = server.redisCpu();
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, operation);
            double operations = Math.max(1, score.done() * work.operations);
            return new Round(
                    server.cpu().minus(cpu).toNanos() / 1e3 / operations,
                    server.redisCpu().minus(redisCpu).toNanos() / 1e3 / operations,
                    (server.redisCommands() - commands) / operations,
                    score.p99Millis()
                            - (work == Work.CHANGES ? server.debounce().toMillis() : 0),
                    score.failed());
        }
    }
}
