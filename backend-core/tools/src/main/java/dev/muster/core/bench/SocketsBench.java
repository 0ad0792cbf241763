package dev.muster.core.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Waiting;
import dev.muster.core.model.Worded;
import dev.muster.core.node.Closer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * What a socket costs its servers. In each round every contender in turn gets its own sockets, a warm-up and the load,
 * so that a noisy stretch falls on them all.
 */
public record SocketsBench(Work work, int sockets, int rounds, Duration time, Consumer<String> progress) {
    private static final int FRIENDS = 200;
    private static final int QUIET_MILLIS_A_SECOND = 150;

    public enum Work implements Worded {
        /** An operation is a heartbeat and its answer. */
        HEARTBEATS(1, 2),
        /** An operation is one watcher's frame. */
        CHANGES(Swarm.WATCHES, 20);

        private final int operations;

        private final int everySeconds;

        Work(int operations, int everySeconds) {
            this.operations = operations;
            this.everySeconds = everySeconds;
        }
    }

    /** Per operation, but for {@code p99Millis}, which is beyond any debounce. */
    public record Round(double cpuMicros, double redisCommands, double p99Millis, long failed) {}

    public record Result(String contender, List<Round> rounds) {}

    /** For each connection. */
    public record Heap(String contender, long idleBytes, long watchingBytes) {}

    /** Measures Muster alone. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            return run(musters(parts));
        }
    }

    /** Of one node on Redis: with no watches, and then with 200 friends and 15 watches each. */
    public static Heap heap(int sockets) {
        try (Closer parts = new Closer()) {
            return heap(Contender.muster(parts.add(LocalRedis.single()), 1, sockets, FRIENDS, parts), sockets);
        }
    }

    static Heap heap(Contender contender, int sockets) {
        // What a server loads for its first connections is no connection's.
        try (Swarm first = new Swarm(contender, 2 * Swarm.WATCHES)) {
            first.watch();
        }
        long empty = contender.heap().getAsLong();
        try (Swarm swarm = new Swarm(contender, sockets)) {
            awaitQuiet(contender);
            long idle = contender.heap().getAsLong();
            swarm.watch();
            awaitQuiet(contender);
            return new Heap(
                    contender.name(),
                    (idle - empty) / sockets,
                    (contender.heap().getAsLong() - empty) / sockets);
        }
    }

    List<Contender> musters(Closer parts) {
        LocalRedis redis = parts.add(LocalRedis.single());
        return work == Work.CHANGES
                ? List.of(Contender.muster(redis, 2, sockets, 2 * Swarm.WATCHES, parts))
                : List.of(Contender.muster(null, 1, sockets, 0, parts), Contender.muster(redis, 1, sockets, 0, parts));
    }

    List<Result> run(List<Contender> contenders) {
        List<Result> results = contenders.stream()
                .map(contender -> new Result(contender.name(), new ArrayList<>()))
                .toList();
        for (int round = 1; round <= rounds; round++) {
            for (int i = 0; i < contenders.size(); i++) {
                progress.accept("Round " + round + " of " + rounds + ": " + work.word() + ", "
                        + contenders.get(i).name());
                // The first warm-up is the longest, because the compilers have the most to do.
                results.get(i).rounds().add(measure(contenders.get(i), time.multipliedBy(round == 1 ? 8 : 2)));
                awaitQuiet(contenders.get(i));
            }
        }
        return results;
    }

    private Round measure(Contender contender, Duration warmUp) {
        try (Swarm swarm = new Swarm(contender, sockets)) {
            if (work == Work.CHANGES) {
                swarm.watch();
            }
            awaitQuiet(contender);
            int perSecond = sockets / work.everySeconds;
            AtomicInteger turns = new AtomicInteger();
            IntFunction<CompletableFuture<?>> operation = any ->
                    work == Work.CHANGES ? swarm.change(turns.getAndIncrement()) : swarm.beat(turns.getAndIncrement());
            Metronome.run(perSecond, warmUp, operation);
            long commands = contender.redisCommands();
            Duration cpu = contender.cpu();
            Metronome.Score score = Metronome.run(perSecond, time, operation);
            double operations = Math.max(1, score.done() * work.operations);
            return new Round(
                    contender.cpu().minus(cpu).toNanos() / 1e3 / operations,
                    (contender.redisCommands() - commands) / operations,
                    score.p99Millis()
                            - (work == Work.CHANGES ? contender.debounce().toMillis() : 0),
                    score.failed());
        }
    }

    /** Until it has dealt with the connections that came or went. */
    private static void awaitQuiet(Contender contender) {
        Waiting.until(ofSeconds(30), () -> {
            Duration before = contender.cpu();
            Waiting.until(ofMillis(500), () -> false);
            return contender.cpu().minus(before).toMillis() < QUIET_MILLIS_A_SECOND / 2;
        });
    }
}
