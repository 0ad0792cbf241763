package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Registry;
import dev.muster.core.model.NodeId;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.health.FleetEvidence;
import dev.muster.core.report.NodeReport;
import dev.muster.core.report.SharedSettings;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The member list with each member's last report, and what they add up to. */
record FleetReports(MemberList memberList, Map<NodeId, NodeReport> reports) {
    static CompletableFuture<FleetReports> read(Registry registry) {
        return read(registry, Runnable::run);
    }

    static CompletableFuture<FleetReports> read(Registry registry, Executor parseOn) {
        return registry.memberList()
                .thenCombineAsync(
                        registry.reports(),
                        (memberList, texts) -> {
                            Map<NodeId, NodeReport> reports = new HashMap<>();
                            texts.forEach((node, text) -> reports.put(node, Json.read(text, NodeReport.class)));
                            return new FleetReports(memberList, reports);
                        },
                        parseOn);
    }

    Optional<SharedSettings> terms() {
        return reports.values().stream()
                .max(Comparator.comparing(report -> report.about().startedAt()))
                .map(NodeReport::terms);
    }

    FleetView view() {
        List<NodeView> nodes = memberList.members().stream()
                .filter(member -> reports.containsKey(member.id()))
                .map(member -> node(member, requireNonNull(reports.get(member.id()))))
                .sorted(Comparator.comparing(NodeView::name).thenComparing(NodeView::incarnation))
                .toList();
        List<NodeReport> living = memberList.living().stream()
                .map(reports::get)
                .filter(Objects::nonNull)
                .toList();
        Duration lease = memberList.members().stream()
                .map(Member::presenceLease)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return new FleetView(memberList.at(), nodes, living.isEmpty() ? null : new ReportTotals(living).sum(lease));
    }

    FleetEvidence evidence() {
        List<FleetEvidence.Node> nodes = memberList.members().stream()
                .filter(member -> reports.containsKey(member.id()))
                .map(member -> {
                    NodeReport report = requireNonNull(reports.get(member.id()));
                    return new FleetEvidence.Node(node(member, report), report);
                })
                .sorted(Comparator.comparing(FleetEvidence.Node::name))
                .toList();
        return new FleetEvidence(memberList.at(), nodes);
    }

    private NodeView node(Member member, NodeReport report) {
        return new NodeView(
                member.id().name(),
                member.id().incarnation(),
                life(member, report.drain()),
                report.about().version(),
                report.about().startedAt(),
                Duration.between(member.lastBeat(), memberList.at()),
                report.level(Level.CONNECTIONS),
                report.level(Level.WATCHED_USERS),
                report.level(Level.CELL_SUBSCRIPTIONS),
                report.level(Level.UNSAVED),
                report.perSecond(Count.HEARTBEATS),
                report.perSecond(Count.PUSHES),
                report.machine().cpu(),
                report.machine().heapUsedBytes(),
                report.machine().heapMaxBytes(),
                report.machine().loopLag(),
                report.about().socket(),
                report.about().api(),
                report.drain(),
                member.isAliveAt(memberList.at()) ? report.storeProblem() : null);
    }

    private NodeView.Life life(Member member, @Nullable DrainProgress drain) {
        if (!member.isAliveAt(memberList.at())) {
            return member.left() ? NodeView.Life.LEFT : NodeView.Life.DEAD;
        }
        return drain == null
                ? NodeView.Life.LIVE
                : drain.isSafeToStop() ? NodeView.Life.DRAINED : NodeView.Life.DRAINING;
    }
}
