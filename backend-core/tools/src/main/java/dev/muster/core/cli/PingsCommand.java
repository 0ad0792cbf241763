package dev.muster.core.cli;

import static java.time.Duration.ofSeconds;

import dev.muster.core.bench.PingsBench;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "pings",
        description =
                "Send riders' pings to one node at a fixed rate, and measure latency and the queue of unsaved pings.",
        footer = "%nExample: muster bench pings --rate 500 --for 10s")
final class PingsCommand extends Benchmark<PingsBench.Result> {
    private static final int RIDERS = 100_000;

    @Option(names = "--rate", paramLabel = "N", description = "Pings a second. Default: ${DEFAULT-VALUE}.")
    private int rate = 2_000;

    @Option(names = "--cluster", description = "Put the node on a Redis Cluster with replicas.")
    private boolean onCluster;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure. The warm-up is twice as long. Default: 30s.")
    private Duration time = ofSeconds(30);

    @Override
    PingsBench.Result measure(Consumer<String> progress) {
        return new PingsBench(atLeast(8, rate, "--rate"), RIDERS, onCluster, time, time, progress).run();
    }

    @Override
    TextTable table(PingsBench.Result result) {
        TextTable table = new TextTable(
                "PINGS/S", "ACCEPTED", "FAILED", "P50 MS", "P99 MS", "NODE µS/PING", "BACKLOG EACH SECOND");
        table.add(
                result.perSecond(),
                result.score().done(),
                result.score().failed(),
                result.score().p50Millis(),
                result.score().p99Millis(),
                result.nodeMicros(),
                result.backlog());
        return table;
    }
}
