package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Closer;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.NodeView;
import dev.muster.core.store.redis.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Measures what belonging to a fleet costs a node, a console and each Redis shard, as the fleet grows. The engines are idle and
 * share this process, but each has its own connections to a real Redis Cluster.
 */
public record FleetBench(List<Integer> sizes, int shards, Consumer<String> progress) {
    private static final Duration SETTLES_IN = ofSeconds(10);
    private static final Duration WINDOW = ofSeconds(10);

    /** Long enough for the silent node to be taken for dead, and reaped. */
    private static final Duration AFTER_A_DEATH = ofSeconds(14);

    private static final int REFRESHES = 10;

    /** Commands sent to Redis, and bytes both ways. */
    public record Cost(double commands, double bytes) {
        static Cost of(Traffic traffic) {
            return new Cost((double) traffic.commands(), (double) traffic.bytes());
        }

        Cost since(Cost earlier, double dividedBy) {
            return new Cost((commands - earlier.commands) / dividedBy, (bytes - earlier.bytes) / dividedBy);
        }
    }

    /**
     * The costs of nodes are for a second, and the median node's unless it says otherwise.
     *
     * @param busiestNode the one that judges health, and so reads every report
     * @param joining while one more node joins
     * @param dying while that node dies and is reaped
     * @param refresh one refresh of a console's overview
     * @param busiestShard its part of what all the shards did while the fleet was idle, as a multiple of an even share
     * @param listed how many living nodes the console counted
     */
    public record Result(
            int nodes,
            Cost idle,
            Cost busiestNode,
            Cost joining,
            Cost dying,
            Cost refresh,
            Cost busiestShard,
            int listed) {}

    /** Blocks. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            LocalRedis redis = parts.add(LocalRedis.clusterOf(shards));
            IdleFleet fleet = new IdleFleet(redis, parts);
            List<Result> results = new ArrayList<>();
            for (int size : sizes) {
                progress.accept("Growing to " + size + " nodes");
                fleet.growTo(size);
                results.add(measure(fleet, redis, size));
            }
            return results;
        }
    }

    private Result measure(IdleFleet fleet, LocalRedis redis, int size) {
        pause(SETTLES_IN);
        progress.accept("Measuring " + size + " nodes");
        List<Cost> shardsBefore = ofShards(redis);
        List<Cost> idle = during(fleet, () -> pause(WINDOW));
        List<Cost> shardsAfter = ofShards(redis);
        List<Cost> byShard = IntStream.range(0, shards)
                .mapToObj(i -> shardsAfter.get(i).since(shardsBefore.get(i), 1))
                .toList();

        Cost refresh;
        int listed;
        try (Attachment console = fleet.attach()) {
            Traffic traffic = console.redisTraffic().orElseThrow();
            listed = refresh(console.inspector());
            Cost before = Cost.of(traffic);
            IntStream.range(0, REFRESHES).forEach(any -> refresh(console.inspector()));
            refresh = Cost.of(traffic).since(before, REFRESHES);
        }

        Closer extra = new Closer();
        List<Cost> joining = during(fleet, () -> {
            fleet.startApart(extra);
            pause(WINDOW.dividedBy(2));
        });
        List<Cost> dying = during(fleet, () -> {
            extra.close();
            pause(AFTER_A_DEATH);
        });
        return new Result(
                size,
                summarize(idle, MedianRange::median),
                summarize(idle, MedianRange::most),
                summarize(joining, MedianRange::median),
                summarize(dying, MedianRange::median),
                refresh,
                new Cost(timesItsShare(byShard, Cost::commands), timesItsShare(byShard, Cost::bytes)),
                listed);
    }

    /** Asks what the console's overview asks each second, and returns how many nodes are live. */
    private static int refresh(Inspector inspector) {
        Futures.join(CompletableFuture.allOf(
                inspector.deployment(),
                inspector.shards(),
                inspector.monitoring().health()));
        return Futures.join(inspector.fleet(true)).count(NodeView.Life.LIVE);
    }

    private static List<Cost> during(IdleFleet fleet, Runnable step) {
        List<Traffic> nodes = fleet.traffic();
        List<Cost> before = nodes.stream().map(Cost::of).toList();
        long start = System.nanoTime();
        step.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        return IntStream.range(0, nodes.size())
                .mapToObj(i -> Cost.of(nodes.get(i)).since(before.get(i), seconds))
                .toList();
    }

    /** Redis counts the commands inside scripts too. */
    private static List<Cost> ofShards(LocalRedis redis) {
        return redis.ports().stream()
                .map(port -> new Cost((double) redis.statistic(port, "total_commands_processed"), (double)
                        (redis.statistic(port, "total_net_input_bytes")
                                + redis.statistic(port, "total_net_output_bytes"))))
                .toList();
    }

    private static Cost summarize(List<Cost> nodes, ToDoubleFunction<MedianRange> figure) {
        return new Cost(
                figure.applyAsDouble(MedianRange.of(nodes, Cost::commands)),
                figure.applyAsDouble(MedianRange.of(nodes, Cost::bytes)));
    }

    private static double timesItsShare(List<Cost> byShard, ToDoubleFunction<Cost> figure) {
        DoubleSummaryStatistics all = byShard.stream().mapToDouble(figure).summaryStatistics();
        return all.getMax() / all.getAverage();
    }

    private static void pause(Duration time) {
        Polling.until(time, () -> false);
    }
}
