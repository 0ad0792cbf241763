package dev.muster.core.cli;

import dev.muster.core.bench.WatchesBench;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "watches",
        description =
                "Measure what a user with one watcher costs that watcher's node, as in a large fleet. Needs redis-server.",
        footer = "%nExample: muster bench watches --json")
final class WatchesCommand extends Benchmark<WatchesBench.Result> {
    private static final int ROUNDS = 5;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure in each of five rounds. Default: 3s.")
    private Duration time = Duration.ofSeconds(3);

    @Override
    WatchesBench.Result measure(Consumer<String> progress) {
        return new WatchesBench(ROUNDS, atLeastASecond(time, "--for"), progress).run();
    }

    @Override
    TextTable table(WatchesBench.Result result) {
        TextTable table = new TextTable("WORK", "NODE µS", "REDIS µS");
        table.add(
                "a change delivered",
                result.delivery().node(),
                result.delivery().redis());
        table.add("a user read again", result.reread().node(), result.reread().redis());
        return table;
    }
}
