package dev.muster.console;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.console.connect.Launcher;
import dev.muster.console.data.OpenDeployment;
import dev.muster.console.text.Formats;
import dev.muster.core.cli.StopSignal;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.FleetView;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;

/** Runs the demo without a display, printing a line of the fleet's totals every few seconds. */
final class TerminalDemo {
    private static final Duration PRINT_INTERVAL = ofSeconds(2);

    private TerminalDemo() {}

    static void run(Launcher demo, PrintWriter out, PrintWriter notes, StopSignal stop) {
        try (OpenDeployment deployment = demo.open(Map.of())) {
            requireNonNull(deployment.drills()).simulation().ifPresent(made -> notes.println(made.size() + "."));
            while (!stop.isAskedWithin(PRINT_INTERVAL) && !out.checkError()) {
                FleetView fleet = Futures.join(deployment.inspector().fleet());
                out.println(Formats.time(fleet.at()) + "  "
                        + (fleet.load() == null
                                ? "no node is alive"
                                : summary(fleet.load().totals())));
            }
        }
    }

    private static String summary(FleetView.Totals totals) {
        return String.join(
                "  ",
                (totals.estimated() ? "about " : "") + Formats.count(totals.online()) + " online",
                Formats.count(totals.away()) + " away",
                Formats.count(totals.connections()) + " connections",
                Formats.count(totals.sharing()) + " sharing",
                Formats.rate(totals.heartbeatsPerSecond()) + " heartbeats/s",
                Formats.rate(totals.pushesPerSecond()) + " pushes/s");
    }
}
