package dev.muster.core.cli;

import dev.muster.core.bench.Bystanders;
import dev.muster.core.bench.CpuAffinity;
import dev.muster.core.bench.MedianRange;
import dev.muster.core.bench.OverloadBench;
import dev.muster.core.bench.SessionLoad;
import dev.muster.core.model.Refusal;
import dev.muster.core.sim.SocketLoad;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "overload",
        description =
                "Offer one node more sessions than it can complete, and show what becomes of them and of the users who are already connected. Needs redis-server.",
        footer = "%nExample: muster bench overload --multiples 1,5 --for 5s")
final class OverloadCommand extends Benchmark<OverloadBench.Result> {
    private static final List<Double> MULTIPLES = List.of(0.5, 1.0, 1.5, 2.0, 3.0, 5.0);

    @Option(
            names = "--bystanders",
            paramLabel = "N",
            description = "How many users stay connected, and time what they do. Default: ${DEFAULT-VALUE}.")
    private int bystanders = 1_000;

    @Option(
            names = "--online",
            paramLabel = "N",
            description =
                    "How many more stay online for the sessions to watch. With 0 they watch the bystanders, which costs less. Default: ${DEFAULT-VALUE}.")
    private int online = 9_000;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "How many users the sessions take turns among. Default: ${DEFAULT-VALUE}.")
    private int users = 20_000;

    @Option(
            names = "--peak",
            paramLabel = "N",
            description = "Take this many sessions a second as the node's peak. Default: search for it.")
    private @Nullable Integer peak;

    @Option(
            names = "--multiples",
            paramLabel = "X",
            split = ",",
            description = "The multiples of the peak to offer, one after another. Default: 0.5,1,1.5,2,3,5.")
    private @Nullable List<Double> multiples;

    @Option(names = "--warm-up", paramLabel = "TIME", description = "How long to warm up. Default: 60s.")
    private Duration warmUp = Duration.ofSeconds(60);

    @Option(names = "--for", paramLabel = "TIME", description = "How long to offer each rate. Default: 10s.")
    private Duration time = Duration.ofSeconds(10);

    @Option(names = "--timeout", paramLabel = "TIME", description = "When a session gives up. Default: 2s.")
    private Duration timeout = Duration.ofSeconds(2);

    @Option(
            names = "--server-cpus",
            paramLabel = "LIST",
            description = "Keep the node and Redis on these CPUs, such as 0-2. Needs Linux's taskset. Default: any.")
    private @Nullable String serverCpus;

    @Option(
            names = "--generator-cpus",
            paramLabel = "LIST",
            description = "Keep the load generator on these CPUs, so that it takes none from the node. Default: any.")
    private @Nullable String generatorCpus;

    @Override
    OverloadBench.Result measure(Consumer<String> progress) {
        SocketLoad.checkSize(atLeast(100, bystanders, "--bystanders") + online);
        List<Double> steps = multiples == null ? MULTIPLES : multiples;
        if (!steps.stream().allMatch(multiple -> multiple > 0 && multiple <= 100)) {
            throw Refusal.badInput("--multiples must be above 0, and at most 100.");
        }
        return new OverloadBench(
                        bystanders,
                        online == 0 ? 0 : atLeast(100, online, "--online"),
                        atLeast(100, users, "--users"),
                        peak == null ? null : atLeast(1, peak, "--peak"),
                        steps,
                        warmUp,
                        atLeastASecond(time, "--for"),
                        atLeastASecond(timeout, "--timeout"),
                        new CpuAffinity(serverCpus, generatorCpus),
                        progress)
                .run();
    }

    @Override
    TextTable table(OverloadBench.Result result) {
        TextTable table = new TextTable(
                "× " + result.peakPerSecond() + "/S",
                "OFFERED/S",
                "COMPLETED/S",
                "REFUSED/S",
                "TIMED OUT",
                "FAILED",
                "COMPLETE P99 MS",
                "REFUSE P99 MS",
                "REFUSE MAX MS",
                "TOLD WHEN",
                "HEARTBEAT P99 MS",
                "PUSH P99 MS",
                "UNANSWERED",
                "FALSE OFFLINES",
                "CLOSED");
        for (OverloadBench.Step step : result.steps()) {
            SessionLoad.Score sessions = step.sessions();
            Bystanders.Report seen = step.bystanders();
            table.add(
                    MedianRange.format(step.multiple()),
                    sessions.offeredPerSecond(),
                    sessions.completedPerSecond(),
                    sessions.refusedPerSecond(),
                    sessions.timedOut(),
                    sessions.failed(),
                    sessions.completed() == 0 ? null : sessions.completeP99Millis(),
                    sessions.refused() == 0 ? null : sessions.refuseP99Millis(),
                    sessions.refused() == 0 ? null : sessions.refuseMaxMillis(),
                    sessions.refusedWithRetryAfter() + " of " + sessions.refused(),
                    seen.heartbeatP99Millis(),
                    seen.pushP99Millis(),
                    seen.unanswered(),
                    seen.falseOfflines(),
                    seen.closedSockets());
        }
        return table;
    }
}
