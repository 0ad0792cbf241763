package dev.muster.core.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Refusal;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.people.Mint;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that choose stores. */
public final class StoreFlags {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: your own.")
    private @Nullable Path data;

    @Option(names = "--redis", paramLabel = "URI", description = "Any one address of Redis. A cluster is detected.")
    private @Nullable String redis;

    @Option(names = "--cassandra", paramLabel = "HOST:PORT", description = "Any one address of Cassandra.")
    private @Nullable String cassandra;

    public StoreOptions options() {
        return new StoreOptions(data, redis, cassandra, Secrets.from(Muster.environment(requireNonNull(command))));
    }

    public boolean areGiven() {
        return data != null || redis != null || cassandra != null;
    }

    void checkNotBeside(@Nullable String url) {
        if (url != null && areGiven()) {
            throw Refusal.badInput("Give either --url or the stores (--data, --redis, --cassandra), not both.");
        }
    }

    /** For a command that makes tokens. */
    Mint mint(Settings settings) {
        StoreOptions options = options();
        return settings.mint(options.folder()
                .secret(options.secrets())
                .orElseThrow(() -> Refusal.badInput(
                        "There is no secret to sign with. Set MUSTER_SECRET, or name with --data a folder in which a node has run ("
                                + options.folder().path() + " has no secret).")));
    }
}
