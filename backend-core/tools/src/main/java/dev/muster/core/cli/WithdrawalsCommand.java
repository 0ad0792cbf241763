package dev.muster.core.cli;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.bench.WithdrawalsBench;
import dev.muster.core.sim.SocketLoad;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "withdrawals",
        description =
                "Measure what withdrawing tokens and erasing users cost a node, and the users who are connected to it. Needs redis-server.",
        footer = "%nExample: muster bench withdrawals --sockets 500,5000 --burst 1000")
final class WithdrawalsCommand extends Benchmark<List<WithdrawalsBench.Result>> {
    @Option(
            names = "--sockets",
            paramLabel = "N",
            split = ",",
            description = "The numbers of clients to connect, each to a new node. Default: 1000,10000.")
    private @Nullable List<Integer> sockets;

    @Option(
            names = "--burst",
            paramLabel = "N",
            description = "How many withdrawals to send at once. Default: ${DEFAULT-VALUE}.")
    private int burst = 3_000;

    @Option(
            names = "--erasures",
            paramLabel = "N",
            description = "How many erasures to time. Default: ${DEFAULT-VALUE}.")
    private int erasures = 5;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description =
                    "How long to measure the CPU time of withdrawals. The warm-up is twice as long. Default: 20s.")
    private Duration time = Duration.ofSeconds(20);

    @Override
    List<WithdrawalsBench.Result> measure(Consumer<String> progress) {
        List<Integer> sizes = requireNonNullElse(sockets, List.of(1_000, 10_000));
        atLeast(1, burst, "--burst");
        sizes.forEach(size -> SocketLoad.checkSize(atLeast(100, size, "--sockets") + burst));
        return new WithdrawalsBench(
                        sizes, burst, atLeast(1, erasures, "--erasures"), atLeastASecond(time, "--for"), progress)
                .run();
    }

    @Override
    TextTable table(List<WithdrawalsBench.Result> results) {
        TextTable table = new TextTable(
                "SOCKETS",
                "NODE µS/WITHDRAWAL",
                "ERASURE MS",
                "BURST MS",
                "BURST FAILED",
                "HEARTBEAT P99 MS",
                "PUSH P99 MS",
                "UNANSWERED",
                "FALSE OFFLINES",
                "CLOSED");
        for (WithdrawalsBench.Result result : results) {
            table.add(
                    result.connections(),
                    result.withdrawalCpuMicros(),
                    result.erasureMillis(),
                    result.burst().millis(),
                    result.burst().failed() + " of " + result.burst().sent(),
                    result.duringBurst().heartbeatP99Millis(),
                    result.duringBurst().pushP99Millis(),
                    result.duringBurst().unanswered(),
                    result.duringBurst().falseOfflines(),
                    result.duringBurst().closedSockets());
        }
        return table;
    }
}
