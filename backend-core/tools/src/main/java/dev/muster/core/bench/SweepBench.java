package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Settings;
import dev.muster.core.ops.Inspector;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills a Redis Cluster with healthy online accounts, and sweeps it at full intensity from this process. */
public record SweepBench(int accounts, int rounds, Consumer<String> progress) {
    private static final int AT_ONCE = 1_000;
    private static final Duration LEASE = Duration.ofHours(1);

    public record Result(int accounts, MedianRange perSecond) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            BenchNode benchNode = BenchNode.start(
                    parts.add(LocalRedis.cluster()), null, Map.of("presence.lease", "2h", "repair.every", "0s"), parts);
            RedisStore live = parts.add(RedisStore.connect(
                    RedisOptions.at(requireNonNull(benchNode.stores().redis()))));
            NodeId node =
                    Futures.join(live.registry().memberList()).members().get(0).id();
            progress.accept("Filling the cluster");
            Futures.join(Futures.inBatches(
                    IntStream.range(0, accounts).boxed().toList(),
                    AT_ONCE,
                    number -> live.leases()
                            .take(
                                    new LeaseStore.Claim(
                                            SocketUsers.user(number),
                                            new DeviceId("phone"),
                                            new Route(node, number + 1L)),
                                    State.ONLINE,
                                    LEASE,
                                    Instant.now(),
                                    Cause.CONNECTED,
                                    1)
                            .thenRun(() -> {})));
            Inspector inspector = parts.add(Attachment.open(benchNode.stores(), Settings.defaults()))
                    .inspector();
            // The first round warms up.
            return new Result(
                    accounts,
                    MedianRange.of(Stream.generate(() -> sweep(inspector))
                            .limit(rounds + 1L)
                            .toList()
                            .subList(1, rounds + 1)));
        }
    }

    private double sweep(Inspector inspector) {
        progress.accept("Sweeping");
        long start = System.nanoTime();
        SweepReport report = Futures.join(inspector
                .dryRun(SweepPlan.EVERYTHING.at(SweepPlan.Intensity.HIGH))
                .finished());
        if (report.online() != accounts) {
            throw new Unavailable("The sweep found " + report.online() + " of " + accounts + " accounts.");
        }
        return accounts * 1e9 / (System.nanoTime() - start);
    }
}
