package dev.muster.core.cli;

import dev.muster.core.bench.DevicesBench;
import dev.muster.core.bench.MedianRange;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "devices",
        description =
                "Keep many devices online in this process, and measure heap and CPU time. Set the heap with JAVA_OPTS=-Xmx2g.",
        footer = "%nExample: muster bench devices --devices 50000 --for 30s")
final class DevicesCommand extends Benchmark<DevicesBench.Result> {
    @Option(
            names = "--devices",
            paramLabel = "N",
            description = "How many devices to connect. Default: ${DEFAULT-VALUE}.")
    private int devices = 100_000;

    @Option(names = "--for", paramLabel = "TIME", description = "How long to measure. Default: 60s.")
    private Duration time = Duration.ofSeconds(60);

    @Override
    DevicesBench.Result measure(Consumer<String> progress) {
        return new DevicesBench(atLeast(30, devices, "--devices"), time, progress).run();
    }

    @Override
    TextTable table(DevicesBench.Result result) {
        TextTable table = new TextTable(
                "DEVICES", "HEAP MB", "BYTES EACH", "CPU µS/HEARTBEAT", "P99 MS", "MAX MS", "UNANSWERED", "LOST");
        table.add(
                result.devices(),
                result.maxHeapMegabytes(),
                result.bytesEach(),
                MedianRange.format(result.cpuMicros()),
                result.score().p99Millis(),
                result.score().maxMillis(),
                result.score().failed(),
                result.lost());
        return table;
    }
}
