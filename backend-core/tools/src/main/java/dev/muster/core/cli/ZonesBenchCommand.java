package dev.muster.core.cli;

import dev.muster.core.bench.MedianRange;
import dev.muster.core.bench.ZonesBench;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "zones",
        description = "Compare the CPU time of a rider's ping with many zones and with none. Needs redis-server.",
        footer = "%nExample: muster bench zones --zones 1000")
final class ZonesBenchCommand extends Benchmark<List<ZonesBench.Result>> {
    private static final int ROUNDS = 5;

    @Option(names = "--zones", paramLabel = "N", description = "How many zones to make. Default: ${DEFAULT-VALUE}.")
    private int zones = 10_000;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure in each of five rounds. Default: 5s.")
    private Duration time = Duration.ofSeconds(5);

    @Override
    List<ZonesBench.Result> measure(Consumer<String> progress) {
        return new ZonesBench(atLeast(1, zones, "--zones"), ROUNDS, atLeastASecond(time, "--for"), progress).run();
    }

    @Override
    TextTable table(List<ZonesBench.Result> results) {
        TextTable table =
                new TextTable("MOVEMENT", "CPU µS, NO ZONES", "CPU µS, ZONES", "RATIO", "CROSSINGS/PING", "FAILED");
        results.forEach(result -> table.add(
                result.movement(),
                result.noneMicros(),
                result.zonesMicros(),
                result.ratio(),
                MedianRange.format(result.crossings()),
                result.failed()));
        return table;
    }
}
