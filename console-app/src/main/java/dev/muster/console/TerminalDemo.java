package dev.muster.console;

import static java.time.Duration.ofSeconds;

import dev.muster.console.connect.Way;
import dev.muster.console.live.Link;
import dev.muster.console.live.Words;
import dev.muster.core.cli.StopSignal;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.FleetView;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;

/** The demo where there is no display: a line of the engine's own figures every few seconds. */
final class TerminalDemo {
    private static final Duration EVERY = ofSeconds(2);

    private TerminalDemo() {}

    static void run(Way demo, PrintWriter out, StopSignal stop) {
        try (Link link = demo.open(Map.of())) {
            while (!stop.isAskedWithin(EVERY) && !out.checkError()) {
                FleetView fleet = Futures.join(link.inspector().fleet());
                out.println(Words.time(fleet.at()) + "  "
                        + (fleet.load() == null
                                ? "no node is alive"
                                : line(fleet.load().totals())));
            }
        }
    }

    private static String line(FleetView.Totals totals) {
        return String.join(
                "  ",
                (totals.estimated() ? "about " : "") + Words.count(totals.online()) + " online",
                Words.count(totals.away()) + " away",
                Words.count(totals.connections()) + " connections",
                Words.count(totals.sharing()) + " sharing",
                Words.rate(totals.heartbeatsPerSecond()) + " heartbeats/s",
                Words.rate(totals.pushesPerSecond()) + " pushes/s");
    }
}
