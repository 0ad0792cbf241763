package dev.muster.core.nearby.cells;

import static java.util.Objects.requireNonNull;

import dev.muster.core.archive.Archive;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stores the busiest period of each hour for each crowded cell and policy, for comparing with a forecast. A cell with
 * few users is never stored, so this does not show where anybody was.
 */
@LoopConfined
final class PeakRecorder {
    private static final int CROWD = 50;
    private static final int MAX_CELLS = 20;
    private static final Duration SHORTEST_STRETCH = Duration.ofSeconds(10);

    private record Period(Policies.CellState state, Instant from, CellLoad sum, int samples) {}

    private final Archive archive;
    private final NodeId self;
    private final FailureCounter failures;
    private final Duration length;
    private final Map<String, Period> stretches = new HashMap<>();
    private final Map<String, Double> highest = new HashMap<>();
    private Instant hour = Instant.EPOCH;

    PeakRecorder(Archive archive, NodeId self, Duration interval, Telemetry telemetry) {
        failures = telemetry.failures(BackgroundWork.STATISTICS);
        this.archive = archive;
        this.self = self;
        length = Collections.max(List.of(interval, SHORTEST_STRETCH));
    }

    void note(Policies policies, Map<String, CellLoad> loads, Instant now) {
        List<String> crowded = loads.entrySet().stream()
                .filter(cell -> cell.getValue().users() >= CROWD
                        && policies.of(cell.getKey()).leaving() == null)
                .sorted(Comparator.comparingDouble(cell -> -cell.getValue().fixes()))
                .limit(MAX_CELLS)
                .map(Map.Entry::getKey)
                .toList();
        stretches.keySet().retainAll(crowded);
        for (String cell : crowded) {
            Policies.CellState state = policies.of(cell);
            Period last = stretches.get(cell);
            if (last == null || !last.state().equals(state)) {
                // Wait until the smoothed rates no longer reflect the time before this policy.
                stretches.put(cell, new Period(state, now.plus(CellTraffic.SETTLES_IN), CellLoad.NONE, 0));
            } else if (now.isAfter(last.from())) {
                Period longer = new Period(
                        state, last.from(), last.sum().plus(requireNonNull(loads.get(cell))), last.samples() + 1);
                boolean whole = now.isAfter(last.from().plus(length));
                stretches.put(cell, whole ? new Period(state, now, CellLoad.NONE, 0) : longer);
                if (whole) {
                    keep(new Peak(cell, state.policy(), now, longer.sum().times(1.0 / longer.samples())));
                }
            }
        }
    }

    private void keep(Peak peak) {
        if (!peak.at().truncatedTo(ChronoUnit.HOURS).equals(hour)) {
            hour = peak.at().truncatedTo(ChronoUnit.HOURS);
            highest.clear();
        }
        String id = peak.cell() + " " + peak.policy().words() + " " + self;
        if (peak.load().fixes() > highest.getOrDefault(id, 0.0)) {
            highest.put(id, peak.load().fixes());
            failures.watch(archive.put(Archive.Series.PEAKS, Archive.Entry.of(hour, id, peak)));
        }
    }
}
