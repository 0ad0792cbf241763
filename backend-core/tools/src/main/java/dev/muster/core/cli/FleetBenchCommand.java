package dev.muster.core.cli;

import dev.muster.core.bench.FleetBench;
import dev.muster.core.bench.MedianRange;
import dev.muster.core.model.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "fleet",
        description =
                "Measure what an idle node, a console and each shard spend on the fleet, as it grows. Needs redis-server.",
        footer = "%nExample: muster bench fleet --nodes 10,100")
final class FleetBenchCommand extends Benchmark<List<FleetBench.Result>> {
    /** Each engine opens about four connections to each shard, and a process may usually open 20,000 files or fewer. */
    private static final int MAX_CONNECTED_PAIRS = 4_000;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            split = ",",
            description = "The sizes to measure. Default: 10,100,1000.")
    private List<Integer> sizes = List.of(10, 100, 1_000);

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "How many primaries the cluster has. Default: ${DEFAULT-VALUE}.")
    private int shards = 3;

    @Override
    List<FleetBench.Result> measure(Consumer<String> progress) {
        List<Integer> rising = sizes.stream()
                .map(size -> atLeast(1, size, "--nodes"))
                .sorted()
                .distinct()
                .toList();
        if ((long) atLeast(3, shards, "--shards") * Collections.max(rising) > MAX_CONNECTED_PAIRS) {
            throw Refusal.badInput("--nodes times --shards must be " + MAX_CONNECTED_PAIRS
                    + " or less, since every node connects to every shard.");
        }
        return new FleetBench(rising, shards, progress).run();
    }

    @Override
    TextTable table(List<FleetBench.Result> results) {
        TextTable table = new TextTable("NODES", "LISTED", "WHAT", "COMMANDS", "BYTES");
        for (FleetBench.Result result : results) {
            BiConsumer<String, FleetBench.Cost> row = (what, cost) -> table.add(
                    result.nodes(),
                    result.listed(),
                    what,
                    MedianRange.format(cost.commands()),
                    MedianRange.format(cost.bytes()));
            row.accept("an idle node's second", result.idle());
            row.accept("the same, while one joins", result.joining());
            row.accept("the same, while one dies", result.dying());
            row.accept("the busiest node's second", result.busiestNode());
            row.accept("a console's refresh", result.refresh());
            row.accept("the busiest shard, times its share", result.busiestShard());
        }
        return table;
    }
}
