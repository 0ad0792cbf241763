package dev.muster.core.cli;

import dev.muster.core.bench.FiltersBench;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "filters",
        description =
                "Time searches for the nearest 10 riders when only one in a thousand matches. Needs redis-server.",
        footer = "%nExample: muster bench filters --riders 20000")
final class FiltersCommand extends Benchmark<List<FiltersBench.Result>> {
    private static final int ROUNDS = 5;

    @Option(
            names = "--riders",
            paramLabel = "N",
            description = "How many riders to place in one city. Default: ${DEFAULT-VALUE}.")
    private int riders = 100_000;

    @Override
    List<FiltersBench.Result> measure(Consumer<String> progress) {
        return new FiltersBench(atLeast(1, riders, "--riders"), ROUNDS, progress).run();
    }

    @Override
    TextTable table(List<FiltersBench.Result> results) {
        TextTable table = new TextTable("FILTER", "MATCHING", "µS IN MEMORY", "µS ON REDIS", "WRONG");
        results.forEach(result -> table.add(
                result.filter(), result.matching(), result.memoryMicros(), result.redisMicros(), result.wrong()));
        return table;
    }
}
