package dev.muster.core.cli;

import dev.muster.core.bench.SweepBench;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description = "Time a sweep of a local Redis Cluster at full intensity. Needs redis-server.",
        footer = "%nExample: muster bench sweep --accounts 20000")
final class SweepBenchCommand extends Benchmark<SweepBench.Result> {
    private static final int ROUNDS = 3;

    @Option(
            names = "--accounts",
            paramLabel = "N",
            description = "How many accounts to create. Default: ${DEFAULT-VALUE}.")
    private int accounts = 100_000;

    @Override
    SweepBench.Result measure(Consumer<String> progress) {
        return new SweepBench(atLeast(1, accounts, "--accounts"), ROUNDS, progress).run();
    }

    @Override
    TextTable table(SweepBench.Result result) {
        TextTable table = new TextTable("ACCOUNTS", "ACCOUNTS/S", "CPU µS EACH");
        table.add(result.accounts(), result.perSecond(), result.cpuMicros());
        return table;
    }
}
