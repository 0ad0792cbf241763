package dev.muster.core.cli;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.bench.StadiumBench;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.ops.Forecast;
import dev.muster.core.sim.SocketLoad;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "stadium",
        description =
                "Put a crowd in one cell over three nodes, and time how long each position takes to reach friends.",
        footer = "%nExample: muster bench stadium --people 1000 --policy cell,direct --for 10s")
final class StadiumCommand extends Benchmark<StadiumCommand.Outcome> {
    private static final Duration WARM_UP = Duration.ofSeconds(10);

    record Outcome(Forecast.Crowd crowd, List<StadiumBench.Result> results) {}

    @Option(names = "--people", paramLabel = "N", description = "The size of the crowd. Default: ${DEFAULT-VALUE}.")
    private int people = 5_000;

    @Option(
            names = "--friends",
            paramLabel = "N",
            description = "Friends per person, an even number. Default: ${DEFAULT-VALUE}.")
    private int friends = 20;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "The time between one person's positions. Default: 30s.")
    private Duration interval = Duration.ofSeconds(30);

    @Option(names = "--cluster", description = "Use real sockets, node processes and a Redis Cluster.")
    private boolean onCluster;

    @Option(
            names = "--policy",
            paramLabel = "MODE",
            split = ",",
            description = "The policies to measure, one after another. Default: cell,split,direct.")
    private @Nullable List<CellMode> modes;

    @Option(
            names = "--cap",
            paramLabel = "TIME",
            description = "Publish each person's position at most this often. The crowd keeps sending at --interval.")
    private Duration cap = Duration.ZERO;

    @Option(names = "--for", paramLabel = "TIME", description = "How long to measure each policy. Default: 30s.")
    private Duration time = Duration.ofSeconds(30);

    @Override
    Outcome measure(Consumer<String> progress) {
        Forecast.Crowd crowd = new Forecast.Crowd(people, interval.toMillis() / 1e3, friends, 100);
        if (onCluster) {
            SocketLoad.checkSize(people);
        }
        return new Outcome(
                crowd,
                new StadiumBench(
                                crowd,
                                onCluster,
                                requireNonNullElse(modes, List.of(CellMode.values())),
                                cap,
                                WARM_UP,
                                time,
                                progress)
                        .run());
    }

    @Override
    TextTable table(Outcome outcome) {
        TextTable table = new TextTable(
                "POLICY",
                "PUBLISHES/S (FORECAST)",
                "DELIVERIES/S",
                "PUSHES/S",
                "P50 MS",
                "P99 MS",
                "MAX MS",
                "MISSING",
                "PROBLEMS",
                "NODE µS/FIX",
                "REDIS µS/FIX");
        for (StadiumBench.Result result : outcome.results()) {
            Function<ToDoubleFunction<CellLoad>, String> withForecast =
                    rate -> Math.round(rate.applyAsDouble(result.measured())) + " ("
                            + Math.round(rate.applyAsDouble(result.forecast())) + ")";
            table.add(
                    result.policy().words(),
                    withForecast.apply(CellLoad::publishes),
                    withForecast.apply(CellLoad::deliveries),
                    withForecast.apply(CellLoad::pushes),
                    result.p50Millis(),
                    result.p99Millis(),
                    result.maxMillis(),
                    result.missing(),
                    result.problems(),
                    result.nodeMicros(),
                    result.redisMicros());
        }
        return table;
    }
}
