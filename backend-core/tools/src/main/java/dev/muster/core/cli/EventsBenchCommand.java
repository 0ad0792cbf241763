package dev.muster.core.cli;

import dev.muster.core.bench.EventsBench;
import dev.muster.core.sim.SocketLoad;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "events",
        description =
                "Compare the CPU time of a presence change with events on and off, and time events to a local webhook. Needs redis-server.",
        footer = "%nExample: muster bench events --users 2000")
final class EventsBenchCommand extends Benchmark<List<EventsBench.Result>> {
    private static final int ROUNDS = 5;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "How many users to connect to each side, with two devices each. Default: ${DEFAULT-VALUE}.")
    private int users = 4_000;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure in each of five rounds. Default: 5s.")
    private Duration time = Duration.ofSeconds(5);

    @Override
    List<EventsBench.Result> measure(Consumer<String> progress) {
        SocketLoad.checkSize(4 * atLeast(100, users, "--users"));
        return new EventsBench(users, ROUNDS, atLeastASecond(time, "--for"), progress).run();
    }

    @Override
    TextTable table(List<EventsBench.Result> results) {
        TextTable table = new TextTable("WATCHERS", "CPU µS, OFF", "CPU µS, ON", "ON TO OFF", "P99 MS", "LOST");
        results.forEach(result -> table.add(
                result.watchers(),
                result.offMicros(),
                result.onMicros(),
                result.ratio(),
                result.p99Millis(),
                result.lost()));
        return table;
    }
}
