package dev.muster.core.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.node.Attachment;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteOps;
import dev.muster.core.text.Json;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that looks at a deployment, through its stores or through a node. */
abstract class OperatorCommand implements Callable<Integer> {

    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--url", paramLabel = "URL", description = "A node's API, with a role token in MUSTER_TOKEN.")
    private @Nullable String url;

    @Mixin
    private final StoreFlags stores = new StoreFlags();

    @Mixin
    private final SettingFlags settings = new SettingFlags();

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Why, for the audit log, if the command changes anything.")
    private String reason = "";

    /** Answers with the exit code. */
    abstract int run(Inspector inspector, Operator operator);

    @Override
    public Integer call() {
        stores.checkNotBeside(url);
        if (url == null) {
            try (Attachment attachment = Attachment.open(stores.options(), settings.load())) {
                Futures.join(attachment.inspector().deployment());
                return run(attachment.inspector(), attachment.operator(Author.here(reason)));
            }
        }
        RemoteOps node = new RemoteOps(new ApiClient(url, Muster.roleToken(requireNonNull(command))));
        return run(node.inspector(), node.operator(reason));
    }

    /** Prints a result in the form that was asked for. */
    void print(Object asJson, Supplier<String> asText) {
        requireNonNull(command)
                .commandLine()
                .getOut()
                .println(json ? Json.write(asJson) : asText.get().stripTrailing());
    }

    void progress(String line) {
        requireNonNull(command).commandLine().getErr().println(line);
    }
}
