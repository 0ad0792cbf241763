package dev.muster.core.cli;

import dev.muster.core.bench.WorkersBench;
import dev.muster.core.sim.SocketLoad;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "workers",
        description =
                "Compare the CPU time of an operation on nodes with different numbers of workers. Needs Linux and redis-server.",
        footer = "%nExample: muster bench workers --workers 1,4")
final class WorkersCommand extends Benchmark<List<WorkersBench.Result>> {
    private static final int ROUNDS = 5;

    @Option(
            names = "--workers",
            paramLabel = "N",
            split = ",",
            description = "The numbers of workers to compare. Default: 1,2,8.")
    private List<Integer> workers = List.of(1, 2, 8);

    @Option(
            names = "--sockets",
            paramLabel = "N",
            description = "How many clients to connect to each node. Default: ${DEFAULT-VALUE}.")
    private int sockets = 4_000;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure in each of five rounds. Default: 2s.")
    private Duration time = Duration.ofSeconds(2);

    @Override
    List<WorkersBench.Result> measure(Consumer<String> progress) {
        workers.forEach(count -> atLeast(1, count, "--workers"));
        SocketLoad.checkSize(atLeast(200, sockets, "--sockets") * workers.size());
        return new WorkersBench(workers, sockets, ROUNDS, atLeastASecond(time, "--for"), progress).run();
    }

    @Override
    TextTable table(List<WorkersBench.Result> results) {
        TextTable table = new TextTable(
                "WORK", "WORKERS", "CPU µS EACH", "TO THE FIRST", "BUSIEST WORKER", "% IN SINGLE THREADS", "FAILED");
        results.forEach(result -> table.add(
                result.work(),
                result.workers(),
                result.cpuMicros(),
                result.toFirst(),
                result.busiestWorker(),
                result.singlePercent(),
                result.failed()));
        return table;
    }
}
