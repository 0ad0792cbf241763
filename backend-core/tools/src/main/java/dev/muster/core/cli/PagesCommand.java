package dev.muster.core.cli;

import dev.muster.core.bench.PagesBench;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pages", description = "Read the latest page of a thread of 1,000 messages, and of a long one.")
final class PagesCommand extends Benchmark<PagesBench.Result> {
    private static final int SHORT = 1_000;

    @Option(
            names = "--messages",
            paramLabel = "N",
            description = "The length of the long thread. Default: ${DEFAULT-VALUE}.")
    private int messages = 1_000_000;

    @Option(
            names = "--cassandra",
            paramLabel = "HOST:PORT",
            description = "Use this server. A new keyspace is left on it.")
    private @Nullable String cassandra;

    @Override
    PagesBench.Result measure(Consumer<String> progress) {
        return new PagesBench(SHORT, atLeast(SHORT + 1, messages, "--messages"), cassandra, progress).run();
    }

    @Override
    TextTable table(PagesBench.Result result) {
        TextTable table = new TextTable("µS AT " + SHORT, "µS AT " + messages, "RATIO");
        table.add(result.shortMicros(), result.longMicros(), result.ratio());
        return table;
    }
}
