package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Unavailable;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.node.Closer;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.sim.Stadium;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.telemetry.Count;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Fills a stadium, pins each policy in turn, and compares the measured load with the forecast. */
public record StadiumBench(
        Forecast.Crowd crowd,
        boolean onCluster,
        List<CellMode> modes,
        Duration cap,
        Duration warmUp,
        Duration time,
        Consumer<String> progress) {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final List<Count> COUNTS =
            List.of(Count.LOCATIONS, Count.LOCATION_PUBLISHES, Count.LOCATION_DELIVERIES, Count.PUSHES_DROPPED);

    /**
     * One policy's result. The pushes are counted by the clients, and the other rates by the nodes.
     *
     * @param missing how many times a fix did not reach a friend; a cap drops some on purpose
     * @param problems errors, closes and frames dropped for slow readers
     * @param nodeMicros CPU time per fix, including its fan-out; likewise {@code redisMicros}
     */
    public record Result(
            CellPolicy policy,
            CellLoad measured,
            CellLoad forecast,
            double p50Millis,
            double p99Millis,
            double maxMillis,
            long missing,
            long problems,
            long nodeMicros,
            long redisMicros) {}

    /** Blocks. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            Map<String, String> settings = Map.of("nearby.cap-above", "0");
            BenchFleet fleet = onCluster
                    ? new ClusterFleet(settings, parts)
                    : new EmbeddedFleet(BenchFleet.NODES, settings, parts);
            Loop loop = parts.add(new NettyLoop("stadium"));
            Stadium stadium = new Stadium(crowd, loop);
            String cell = Heatmap.geohash(Stadium.CENTRE);
            pin(fleet, cell, modes.get(0));
            progress.accept("Filling the stadium");
            Futures.join(fleet.directory()
                    .befriend(stadium.friendships())
                    .thenCompose(befriended -> stadium.fill(fleet.dialers(), fleet.signer())));
            List<Result> results = new ArrayList<>();
            for (CellMode mode : modes) {
                CellReport pinned = pin(fleet, cell, mode);
                progress.accept("Measuring " + pinned.line().policy().words() + " for " + Durations.words(time)
                        + ", after a warm-up");
                Futures.join(loop.after(warmUp));
                results.add(measure(
                        fleet,
                        stadium,
                        loop,
                        new Forecast(cell, Instant.now(), crowd, pinned.ground())
                                .under(pinned.line().policy())));
            }
            return results;
        }
    }

    private CellReport pin(BenchFleet fleet, String cell, CellMode mode) {
        CellPolicy policy = new CellPolicy(mode, cap);
        Futures.join(fleet.operator().pin(cell, PinRequest.of(policy, Duration.ofDays(1))));
        Supplier<CellReport> report = () -> Futures.join(fleet.inspector().cell(cell));
        Predicate<CellReport> adopted = now -> now.line().policy().equals(policy)
                && now.line().leaving() == null
                && now.behind().isEmpty();
        if (!Polling.until(Duration.ofMinutes(1), () -> adopted.test(report.get()))) {
            throw new Unavailable("The nodes did not adopt the policy within a minute.");
        }
        return report.get();
    }

    private Result measure(BenchFleet fleet, Stadium stadium, Loop loop, Forecast.Row forecast) {
        Map<Count, Long> before = totals(fleet);
        Duration nodesCpu = fleet.nodesCpu();
        Duration redisCpu = fleet.redisCpu();
        long began = System.nanoTime();
        CompletableFuture<Stadium.Score> scoring = stadium.score(time, GRACE.plus(cap));
        Futures.join(loop.after(time));
        nodesCpu = fleet.nodesCpu().minus(nodesCpu);
        redisCpu = fleet.redisCpu().minus(redisCpu);
        Map<Count, Long> after = totals(fleet);
        double seconds = (System.nanoTime() - began) / 1e9;
        ToDoubleFunction<Count> counted = count -> requireNonNull(after.get(count)) - requireNonNull(before.get(count));
        Stadium.Score score = Futures.join(scoring);
        DoubleUnaryOperator millis =
                percent -> Math.round(score.delayMicros().getValueAtPercentile(percent) / 100.0) / 10.0;
        long fixes = Math.max(1, score.fixes());
        return new Result(
                forecast.policy(),
                new CellLoad(
                                crowd.people(),
                                counted.applyAsDouble(Count.LOCATIONS) / seconds,
                                counted.applyAsDouble(Count.LOCATION_PUBLISHES) / seconds,
                                counted.applyAsDouble(Count.LOCATION_DELIVERIES) / seconds,
                                score.frames() * 1e3 / time.toMillis())
                        .times(1),
                forecast.load().times(1),
                millis.applyAsDouble(50),
                millis.applyAsDouble(99),
                millis.applyAsDouble(100),
                score.fixes() * crowd.friends() - score.seen(),
                score.problems() + Math.round(counted.applyAsDouble(Count.PUSHES_DROPPED)),
                nodesCpu.toNanos() / 1000 / fixes,
                redisCpu.toNanos() / 1000 / fixes);
    }

    private static Map<Count, Long> totals(BenchFleet fleet) {
        return COUNTS.stream().collect(Collectors.toMap(count -> count, fleet::total));
    }
}
