package dev.muster.core.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.core.node.StoreOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** A node on Redis, in a process of its own. */
public record NodeProcess(String name, long pid, URI socket, URI api) {
    private static final String MAIN_CLASS = "dev.muster.core.cli.Muster";

    /** Its log and its temporary files go in {@code scratch}. */
    public static Child launch(
            String name,
            int port,
            int apiPort,
            StoreOptions stores,
            Path scratch,
            List<String> javaOptions,
            Map<String, String> settings) {
        List<String> arguments =
                new ArrayList<>(List.of("node", "--name", name, "--port", "" + port, "--api-port", "" + apiPort));
        arguments.addAll(List.of(
                "--redis",
                requireNonNull(stores.redis()),
                "--data",
                stores.folder().path().toString()));
        settings.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
        List<String> options = Stream.concat(javaOptions.stream(), Stream.of("-Djava.io.tmpdir=" + scratch))
                .toList();
        return Child.start(Child.java(options, MAIN_CLASS, arguments), Map.of(), scratch.resolve(name + ".log"));
    }

    /** Blocks. */
    public static NodeProcess whenReady(String name, Child process) {
        MatchResult ready = process.awaitOutput("muster node \\S+ ready: (\\S+) (\\S+)\\R", Duration.ofMinutes(2));
        return new NodeProcess(name, process.pid(), URI.create(ready.group(1)), URI.create(ready.group(2)));
    }
}
