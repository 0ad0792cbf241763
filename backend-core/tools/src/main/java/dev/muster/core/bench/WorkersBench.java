package dev.muster.core.bench;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.node.Closer;
import dev.muster.core.people.Friendship;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shows whether a node's work divides among its workers, on a machine that may have fewer cores than that. Nodes with different
 * numbers of workers run side by side, each on its own Redis, and take turns under as much load as they can finish.
 */
public record WorkersBench(List<Integer> workers, int sockets, int rounds, Duration time, Consumer<String> progress) {
    private static final int WARM_UP_ROUNDS = 5;

    /**
     * One kind of work on one of the nodes.
     *
     * @param cpuMicros for an operation, in the node and its Redis
     * @param toFirst that as a multiple of the first node's in the same round
     * @param busiestWorker its CPU time, as a multiple of the workers' average
     * @param singlePercent the share of the node's CPU time that went to the threads that exist once
     */
    public record Result(
            SocketsBench.Work work,
            int workers,
            MedianRange cpuMicros,
            MedianRange toFirst,
            MedianRange busiestWorker,
            MedianRange singlePercent,
            long failed) {}

    private record Round(double cpuMicros, double busiestWorker, double singlePercent, long failed) {}

    /** Blocks. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            List<Friendship> friendships = Stream.of(SocketsBench.Work.values())
                    .flatMap(work -> SocketWorkload.friendships(work, sockets).stream())
                    .toList();
            List<ServerUnderTest> nodes = workers.stream()
                    .map(count -> ServerUnderTest.muster(
                            parts.add(LocalRedis.single()),
                            1,
                            friendships,
                            Map.of("node.workers", count.toString()),
                            parts))
                    .toList();
            return Stream.of(SocketsBench.Work.values())
                    .flatMap(work -> measure(work, nodes).stream())
                    .toList();
        }
    }

    private List<Result> measure(SocketsBench.Work work, List<ServerUnderTest> nodes) {
        try (Closer parts = new Closer()) {
            List<SocketWorkload> loads = nodes.stream()
                    .map(node -> parts.add(new SocketWorkload(node, work, sockets)))
                    .toList();
            progress.accept("Warming up: " + work.word());
            loads.forEach(load -> SaturatingLoad.run(load.atOnce(), time.multipliedBy(WARM_UP_ROUNDS), load::next));
            nodes.forEach(ServerUnderTest::awaitIdle);
            progress.accept("Measuring: " + work.word());
            List<List<Round>> byRound = Stream.generate(() -> IntStream.range(0, nodes.size())
                            .mapToObj(i -> round(work, nodes.get(i), workers.get(i), loads.get(i)))
                            .toList())
                    .limit(rounds)
                    .toList();
            return IntStream.range(0, nodes.size())
                    .mapToObj(i -> new Result(
                            work,
                            workers.get(i),
                            MedianRange.of(byRound, round -> round.get(i).cpuMicros()),
                            MedianRange.of(
                                    byRound,
                                    round -> round.get(i).cpuMicros()
                                            / round.get(0).cpuMicros()),
                            MedianRange.of(byRound, round -> round.get(i).busiestWorker()),
                            MedianRange.of(byRound, round -> round.get(i).singlePercent()),
                            byRound.stream()
                                    .mapToLong(round -> round.get(i).failed())
                                    .sum()))
                    .toList();
        }
    }

    private Round round(SocketsBench.Work work, ServerUnderTest node, int count, SocketWorkload load) {
        long pid = node.pids().get(0);
        ThreadUsage before = ThreadUsage.of(pid, count == 1);
        Duration redis = node.redisCpu();
        SaturatingLoad.Score score = SaturatingLoad.run(load.atOnce(), time, load::next);
        ThreadUsage used = ThreadUsage.of(pid, count == 1).since(before);
        double nanos = used.total() + (double) node.redisCpu().minus(redis).toNanos();
        return new Round(
                nanos / 1e3 / Math.max(1, score.done() * work.operations()),
                used.busiestWorker(),
                100.0 * used.single() / used.total(),
                score.failed());
    }
}
