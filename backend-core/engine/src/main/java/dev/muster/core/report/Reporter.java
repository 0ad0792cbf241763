package dev.muster.core.report;

import static java.time.Duration.ofMillis;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.presence.Presence;
import dev.muster.core.telemetry.CpuShare;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.text.Json;
import dev.muster.core.threads.ChannelTraffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes one node's report. */
@LoopConfined
public final class Reporter {
    public static final int TIME_LEFT_STEPS = 20;

    private static final long FRESH_FOR_NANOS = ofMillis(200).toNanos();

    private static final int MAX_CELLS = 4_000;
    private final CpuShare cpu = new CpuShare();
    private final SharedSettings terms;
    private final Presence presence;
    private final Nearby nearby;
    private final ChannelTraffic channels;
    private final FriendSample friends;
    private final VitalsWriter vitals;
    private final Telemetry telemetry;
    private final Loop loop;
    private final RecentCounts history;
    private LeaseCensus census;
    private String text = "";
    private long writtenNanos;

    public Reporter(
            SharedSettings terms,
            Presence presence,
            Nearby nearby,
            ChannelTraffic channels,
            FriendSample friends,
            VitalsWriter vitals,
            Telemetry telemetry,
            Loop loop) {
        this.terms = terms;
        this.presence = presence;
        this.nearby = nearby;
        this.channels = channels;
        this.friends = friends;
        this.vitals = vitals;
        this.telemetry = telemetry;
        this.loop = loop;
        history = new RecentCounts(telemetry, loop.clock().nanos());
        census = LeaseCensus.of(presence, loop.clock().nanos());
    }

    /** With very short leases a node beats many times a second. A recent report is then reused, not written anew. */
    public String report(NodeInfo about, @Nullable DrainProgress drain, @Nullable String storeProblem) {
        long now = loop.clock().nanos();
        if (text.isEmpty() || drain != null || now - writtenNanos >= FRESH_FOR_NANOS) {
            writtenNanos = now;
            history.record(now);
            census = census.refreshed(presence, now);
            text = Json.write(write(about, drain, storeProblem));
        }
        return text;
    }

    private NodeReport write(NodeInfo about, @Nullable DrainProgress drain, @Nullable String storeProblem) {
        Vitals measured = vitals.write();
        return new NodeReport(
                about,
                terms,
                machine(measured.timing(Timing.LOOP_LAG).worst()),
                Arrays.stream(Level.values()).collect(Collectors.toMap(Level::word, telemetry::level)),
                history.perSecond(),
                history.lastMinute(),
                census.accounts(),
                census.timeLeft(),
                census.overdue(),
                mergedToLimit(nearby.loads()),
                nearby.adopted(),
                channels.busiest(),
                history.delayMillis(),
                friends.sum(),
                drain,
                storeProblem,
                measured);
    }

    private NodeReport.Machine machine(Duration loopLag) {
        Runtime heap = Runtime.getRuntime();
        return new NodeReport.Machine(cpu.read(), heap.totalMemory() - heap.freeMemory(), heap.maxMemory(), loopLag);
    }

    /** Merges the emptiest cells into their parents until there are few enough. */
    private static Map<String, CellLoad> mergedToLimit(Map<String, CellLoad> cells) {
        Map<String, CellLoad> kept = cells;
        for (long fewest = 2; kept.size() > MAX_CELLS; fewest *= 2) {
            Map<String, CellLoad> merged = new TreeMap<>();
            for (Map.Entry<String, CellLoad> cell : kept.entrySet()) {
                String name = cell.getKey();
                merged.merge(
                        cell.getValue().users() < fewest && name.length() > 1
                                ? name.substring(0, name.length() - 1)
                                : name,
                        cell.getValue(),
                        CellLoad::plus);
            }
            kept = merged;
        }
        return kept;
    }
}
