package dev.muster.core.cli;

import dev.muster.core.bench.NearestBench;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "nearest",
        description =
                "Time a search for the nearest 10 riders within 5 km, and compare it with Redis's GEOSEARCH. Needs redis-server.",
        footer = "%nExample: muster bench nearest --riders 20000")
final class NearestCommand extends Benchmark<NearestBench.Result> {
    @Option(
            names = "--riders",
            paramLabel = "N",
            description = "How many riders to place in one city. Default: ${DEFAULT-VALUE}.")
    private int riders = 100_000;

    @Option(names = "--rounds", paramLabel = "N", description = "How many times to measure. Default: ${DEFAULT-VALUE}.")
    private int rounds = 7;

    @Override
    NearestBench.Result measure(Consumer<String> progress) {
        return new NearestBench(atLeast(1, riders, "--riders"), atLeast(1, rounds, "--rounds"), progress).run();
    }

    @Override
    TextTable table(NearestBench.Result result) {
        TextTable table = new TextTable("SEARCH", "µS", "AGAINST GEOSEARCH", "DISAGREEMENTS");
        table.add("memory store", result.memoryMicros(), result.memoryRatio(), null);
        table.add("Redis store", result.redisMicros(), result.redisRatio(), result.disagreements());
        table.add("widening GEOSEARCH", result.geosearchMicros(), null, result.peerDisagreements());
        table.add("one command to each lane", result.floorMicros(), null, null);
        return table;
    }
}
