package dev.muster.core.nearby.cells;

import dev.muster.core.archive.Archive;
import dev.muster.core.archive.Event;
import dev.muster.core.archive.EventLog;
import dev.muster.core.bus.Topic;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Decides the next version of the policies, from the load that every node reports. The first node in the member list
 * does this. If two ever do it at once, the store accepts only the first offer of a version.
 */
@LoopConfined
final class PolicyCoordinator {
    /**
     * What a node sends the coordinator at each tick: the version that it has subscribed for, and its busiest cells.
     */
    record LoadReport(NodeId node, long adopted, Map<String, CellLoad> cells) {
        static Topic<LoadReport> inbox(NodeId coordinator) {
            return Topic.inbox(coordinator, "cells", LoadReport.class);
        }
    }

    private final PolicyStore store;
    private final PinStore pins;
    private final EventLog eventLog;
    private final Membership membership;
    private final Loop loop;
    private final FailureCounter failures;
    private final PolicyChooser chooser;
    private final PeakRecorder peaks;
    private final Map<NodeId, LoadReport> reports = new HashMap<>();

    PolicyCoordinator(
            PolicyStore store,
            Archive archive,
            Membership membership,
            Loop loop,
            Telemetry telemetry,
            Thresholds thresholds,
            Duration interval) {
        this.store = store;
        this.membership = membership;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.CELL_POLICIES);
        pins = new PinStore(archive);
        eventLog = new EventLog(archive, loop, telemetry);
        chooser = new PolicyChooser(thresholds, interval);
        peaks = new PeakRecorder(archive, membership.self(), interval, telemetry);
    }

    void onReport(LoadReport report) {
        reports.put(report.node(), report);
    }

    /** Does nothing until every living node has said, since the last step, that it is at the current version. In a large fleet, a report with no cells stands. */
    CompletableFuture<Void> step(Policies current) {
        List<NodeId> living = membership.memberList().living();
        reports.keySet().removeIf(node -> !membership.memberList().isAlive(node));
        if (membership.store().isRegistryUntrusted()
                || reports.size() < living.size()
                || reports.values().stream().anyMatch(report -> report.adopted() != current.version())) {
            return Futures.done();
        }
        Map<String, CellLoad> loads = new TreeMap<>();
        reports.values()
                .forEach(report -> report.cells().forEach((cell, load) -> loads.merge(cell, load, CellLoad::plus)));
        reports.values()
                .removeIf(report ->
                        !report.cells().isEmpty() || !membership.memberList().isLarge());
        Instant now = membership.clock().now();
        peaks.note(current, loads, now);
        return failures.orEmpty(pins.read(now).thenApply(PinStore.Pins::inForce))
                .thenApplyAsync(
                        pinned -> new Policies(
                                current.version() + 1, chooser.next(current, loads, pinned.orElse(null), now)),
                        loop)
                .thenCompose(next -> next.cells().equals(current.cells())
                        ? Futures.done()
                        : loop.on(store.offer(next)).thenAccept(stored -> {
                            if (stored.equals(next)) {
                                announce(current, next, loads, now);
                            }
                        }));
    }

    private void announce(Policies before, Policies after, Map<String, CellLoad> loads, Instant now) {
        after.cells().keySet().stream()
                .collect(Collectors.toCollection(
                        () -> new TreeSet<>(before.cells().keySet())))
                .forEach(cell -> {
                    Policies.CellState state = after.of(cell);
                    if (!state.policy().equals(before.of(cell).policy())) {
                        String why = state.pinnedUntil() != null
                                ? "as pinned"
                                : before.of(cell).pinnedUntil() != null
                                        ? "as its pin ended"
                                        : "at "
                                                + Math.round(loads.getOrDefault(cell, CellLoad.NONE)
                                                        .fixes()) + " positions a second";
                        eventLog.record(Event.of(
                                now,
                                Event.Kind.POLICY,
                                cell + " " + after.version(),
                                "The policy of cell " + cell + " became "
                                        + state.policy().words() + ", " + why + "."));
                    }
                });
    }
}
