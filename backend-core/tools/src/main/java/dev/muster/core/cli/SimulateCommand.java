package dev.muster.core.cli;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.model.Unavailable;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.Crowd;
import dev.muster.core.sim.SocketLoad;
import java.io.PrintWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description =
                "Connect simulated users to a deployment over real sockets. Their friendships and riders stay in it afterwards.",
        footer = "%nExample: muster simulate --url 127.0.0.1:7401 --users 500 --for 1m")
final class SimulateCommand implements Callable<Integer> {
    private static final Duration PROGRESS_EVERY = ofSeconds(5);

    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = "--url",
            required = true,
            paramLabel = "URL",
            description =
                    "A node's API, to use every node. With a ws:// address, only that node is used and no friendships are made.")
    private String url = "";

    @Option(names = "--users", paramLabel = "N", description = "How many users to simulate. Default: ${DEFAULT-VALUE}.")
    private int users = SocketLoad.USERS;

    @Option(names = "--for", paramLabel = "TIME", description = "How long to run. Default: 5m.")
    private Duration time = ofMinutes(5);

    @Option(
            names = "--seed",
            paramLabel = "S",
            description = "The same seed gives the same population. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Mixin
    private final StoreFlags stores = new StoreFlags();

    @Mixin
    private final SettingFlags settings = new SettingFlags();

    @Override
    public Integer call() {
        SocketLoad.checkSize(users);
        CommandLine commandLine = requireNonNull(command).commandLine();
        StopSignal stop = new StopSignal();
        try (SocketLoad load = start(stores.signer(settings.load()), commandLine.getErr())) {
            Instant end = Instant.now().plus(time);
            while (!stop.isAskedWithin(Collections.min(List.of(PROGRESS_EVERY, Duration.between(Instant.now(), end))))
                    && Instant.now().plusMillis(1).isBefore(end)) {
                commandLine.getErr().println(summary(requireConnected(load.figures())));
            }
            commandLine.getOut().println(summary(requireConnected(load.figures())));
            return Exit.DONE;
        }
    }

    private SocketLoad start(TokenSigner signer, PrintWriter err) {
        List<URI> sockets = NodeSockets.find(url, signer);
        if (NodeSockets.isSocket(url)) {
            err.println("A socket's address gives no way to make friendships. Give the node's API to have them.");
            return new SocketLoad(users, seed, sockets, null, signer);
        }
        return new SocketLoad(
                users,
                seed,
                sockets,
                new ApiClient(url, signer.forRole(Role.SERVICE, "simulate", time.plusHours(1))),
                signer);
    }

    private static Crowd.Figures requireConnected(Crowd.Figures figures) {
        if (figures.welcomes() == 0 && figures.problems() > 0) {
            throw new Unavailable("No device was let in. " + figures.lastProblem());
        }
        return figures;
    }

    private static String summary(Crowd.Figures figures) {
        return figures.connected() + " devices connected, " + figures.sent() + " frames sent, " + figures.pushes()
                + " pushes received, " + figures.problems() + " problems"
                + (figures.lastProblem() == null ? "." : ". The last: " + figures.lastProblem());
    }
}
