package dev.muster.core.cli;

import dev.muster.core.bench.RoomsBench;
import dev.muster.core.model.Refusal;
import dev.muster.core.rooms.RoomMembers;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rooms",
        description = "Time changes of state to every member of one room, over two nodes. Needs redis-server.",
        footer = "%nExample: muster bench rooms --changing 50")
final class RoomsBenchCommand extends Benchmark<RoomsBench.Result> {
    private static final int ROUNDS = 3;
    private static final int CHANGES_PER_SECOND = 5;

    @Option(
            names = "--members",
            paramLabel = "N",
            description = "How many users join, up to 200. Default: ${DEFAULT-VALUE}.")
    private int members = RoomMembers.MAX_LISTED;

    @Option(
            names = "--changing",
            paramLabel = "N",
            description = "How many of them change their state five times a second. Default: ${DEFAULT-VALUE}.")
    private int changing = 20;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long to measure in each of three rounds. Default: 10s.")
    private Duration time = Duration.ofSeconds(10);

    @Override
    RoomsBench.Result measure(Consumer<String> progress) {
        if (members > RoomMembers.MAX_LISTED) {
            throw Refusal.badInput(
                    "--members must be " + RoomMembers.MAX_LISTED + " or fewer: a larger room gives no states.");
        }
        return new RoomsBench(
                        atLeast(atLeast(1, changing, "--changing"), members, "--members"),
                        changing,
                        CHANGES_PER_SECOND,
                        ROUNDS,
                        atLeastASecond(time, "--for"),
                        progress)
                .run();
    }

    @Override
    TextTable table(RoomsBench.Result result) {
        TextTable table = new TextTable("P50 MS", "P99 MS", "% DELIVERED", "% OF A CORE", "FAILED");
        table.add(
                result.p50Millis(),
                result.p99Millis(),
                result.deliveredPercent(),
                result.cpuPercent(),
                result.failed());
        return table;
    }
}
