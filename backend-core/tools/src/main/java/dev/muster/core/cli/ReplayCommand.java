package dev.muster.core.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.node.NodeOptions;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.replay.GpxTrack;
import dev.muster.core.replay.ReplayTarget;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.text.Durations;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "replay",
        description = "Send a recorded GPX trace to a node as if it were happening now.",
        footer = "%nExample: muster replay ride.gpx --rider rider-7 --speed 30")
final class ReplayCommand implements Callable<Integer> {
    /** The shortest time between two positions, which keeps well below a connection's frame rate limit. */
    private static final Duration MIN_GAP = ofMillis(50);

    private static final Duration PROGRESS_EVERY = ofSeconds(2);

    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "A GPX file, version 1.0 or 1.1. It may be a .gz file.")
    private Path file = Path.of("");

    @Option(names = "--rider", paramLabel = "ID", description = "Send it as this rider's pings.")
    private @Nullable String rider;

    @Option(
            names = "--user",
            paramLabel = "ID",
            description = "Send it as this user's positions, shared exactly with their friends until the replay ends.")
    private @Nullable String user;

    @Option(
            names = "--speed",
            paramLabel = "N",
            description = "How many times faster than it was recorded. Default: 1.")
    private double speed = 1;

    @Option(
            names = "--every",
            paramLabel = "TIME",
            description = "Send the points this far apart, ignoring their timestamps.")
    private @Nullable Duration every;

    @Option(names = "--url", paramLabel = "URL", description = "A node's API. Default: ${DEFAULT-VALUE}.")
    private String url = "http://" + NodeOptions.LOOPBACK + ":" + NodeOptions.API_PORT;

    @Mixin
    private final StoreFlags stores = new StoreFlags();

    @Mixin
    private final SettingFlags settings = new SettingFlags();

    @Override
    public Integer call() {
        if ((rider == null) == (user == null)) {
            throw Refusal.badInput("Give either --rider ID or --user ID.");
        } else if (!(speed >= 0.01 && speed <= 1e6)) {
            throw Refusal.badInput("--speed must be from 0.01 to 1000000.");
        }
        UserId userId = new UserId(requireNonNullElse(rider, user));
        CommandLine commandLine = requireNonNull(command).commandLine();
        GpxTrack recorded = GpxTrack.read(file, every, commandLine.getErr()::println);
        GpxTrack played = recorded.faster(speed, MIN_GAP);
        commandLine
                .getErr()
                .println(recorded.fixes().size() + " points over " + Durations.words(recorded.length()) + ". Sending "
                        + played.fixes().size() + " of them will take " + Durations.words(played.length()) + ".");

        TokenSigner signer = stores.signer(settings.load());
        String token = signer.forUser(userId, played.length().plusHours(1));
        try (ReplayTarget target = user == null
                ? ReplayTarget.rider(new ApiClient(url, token), userId)
                : ReplayTarget.sharer(
                        JdkSocket.dialer(NodeSockets.find(url, signer).get(0)), token)) {
            commandLine.getOut().println(play(played.fixes(), target, commandLine.getErr()));
        }
        return Exit.DONE;
    }

    private static String play(List<GpxTrack.Fix> fixes, ReplayTarget target, PrintWriter progress) {
        StopSignal stop = new StopSignal();
        Instant start = Instant.now();
        Instant lastProgress = start;
        int sent = 0;
        int accepted = 0;
        for (GpxTrack.Fix fix : fixes) {
            Instant due = start.plus(fix.after());
            if (stop.isAskedWithin(Duration.between(Instant.now(), due))) {
                break;
            }
            accepted += target.report(fix.position(), due) ? 1 : 0;
            sent++;
            if (due.isAfter(lastProgress.plus(PROGRESS_EVERY))) {
                lastProgress = due;
                progress.println(sent + " of " + fixes.size());
            }
        }
        return "Sent " + sent + " of " + fixes.size() + " fixes, and " + accepted + " were accepted.";
    }
}
