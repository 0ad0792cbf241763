package dev.muster.core.cli;

import dev.muster.core.bench.CrossingsBench;
import dev.muster.core.bench.FixedRateLoad;
import dev.muster.core.sim.SocketLoad;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "crossings",
        description =
                "Time a bystander's requests while a user with many friends crosses into other cells. Needs redis-server.",
        footer = "%nExample: muster bench crossings --friends 1000 --crossings 5")
final class CrossingsCommand extends Benchmark<CrossingsBench.Result> {
    @Option(
            names = "--friends",
            paramLabel = "N",
            description = "How many friends share their positions with the user. Default: ${DEFAULT-VALUE}.")
    private int friends = 5_000;

    @Option(
            names = "--crossings",
            paramLabel = "N",
            description = "How many times the user crosses, at one a second. Default: ${DEFAULT-VALUE}.")
    private int crossings = 20;

    @Override
    CrossingsBench.Result measure(Consumer<String> progress) {
        SocketLoad.checkSize(atLeast(1, friends, "--friends"));
        return new CrossingsBench(friends, atLeast(1, crossings, "--crossings"), progress).run();
    }

    @Override
    TextTable table(CrossingsBench.Result result) {
        TextTable table =
                new TextTable("CROSSINGS", "REQUESTS", "FAILED", "P50 MS", "P99 MS", "MAX MS", "REDIS COMMANDS");
        addRow(table, 0, result.baseline());
        addRow(table, result.crossings(), result.crossing());
        return table;
    }

    private static void addRow(TextTable table, int crossings, CrossingsBench.Phase phase) {
        FixedRateLoad.Score waits = phase.bystander();
        table.add(
                crossings,
                waits.done(),
                waits.failed(),
                waits.p50Millis(),
                waits.p99Millis(),
                waits.maxMillis(),
                phase.redisCommands());
    }
}
