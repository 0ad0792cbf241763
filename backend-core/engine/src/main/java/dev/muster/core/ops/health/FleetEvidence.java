package dev.muster.core.ops.health;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.TopLists;
import dev.muster.core.report.Baseline;
import dev.muster.core.report.NodeReport;
import dev.muster.core.report.Vitals;
import dev.muster.core.report.VitalsWriter;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.HeavyHitters;
import dev.muster.core.telemetry.Ranking;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The listed nodes with their last reports, and the sums that the checks need.
 *
 * @param at by the live store's clock
 * @param unread how many living nodes are missing, because their reports lie on shards that did not answer
 */
public record FleetEvidence(Instant at, List<Node> nodes, Duration longestLease, int unread) {
    private static final int LISTED = 10;

    /** A baseline is renewed every ten seconds. One that is much older is of a fleet that has since been stopped. */
    private static final Duration BASELINE_LASTS = ofMinutes(1);

    public FleetEvidence(Instant at, List<Node> nodes) {
        this(at, nodes, Duration.ZERO, 0);
    }

    public record Node(NodeView view, NodeReport report) {
        public String name() {
            return view.name();
        }

        /** Only for a node among those that are {@link #measured}. */
        Vitals vitals() {
            return requireNonNull(report.vitals());
        }
    }

    /** When the oldest of the listed nodes started. */
    public Instant runningSince() {
        return nodes.stream()
                .map(node -> node.view().startedAt())
                .min(Comparator.naturalOrder())
                .orElse(at);
    }

    List<Node> running() {
        return nodes.stream().filter(node -> node.view().state().isRunning()).toList();
    }

    /** The running nodes that are new enough to report their vitals. */
    List<Node> measured() {
        return running().stream().filter(node -> node.report().vitals() != null).toList();
    }

    long connections() {
        return running().stream().mapToLong(node -> node.view().connections()).sum();
    }

    /** The fleet's total of these counts during the last {@link Vitals#WINDOW}. */
    long count(WireEnum... counts) {
        return measured().stream().mapToLong(node -> count(node, counts)).sum();
    }

    /** The nodes that have at least half of an even share of these counts. */
    List<String> nodesWith(WireEnum... counts) {
        double least = count(counts) / 2.0 / measured().size();
        return measured().stream()
                .filter(node -> count(node, counts) > 0 && count(node, counts) >= least)
                .map(Node::name)
                .toList();
    }

    Baseline baseline() {
        return nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.report().vitals()))
                .flatMap(vitals -> Stream.ofNullable(vitals.baseline()))
                .filter(baseline -> baseline.at().plus(BASELINE_LASTS).isAfter(at))
                .max(Comparator.comparing(Baseline::at))
                .orElse(Baseline.NONE);
    }

    public TopLists top() {
        return new TopLists(
                VitalsWriter.PERIOD.multipliedBy(HeavyHitters.PERIODS),
                top(Ranking.FLAPS),
                top(Ranking.TRAFFIC),
                top(Ranking.REFUSALS),
                top(Ranking.WATCHERS),
                Vitals.WINDOW,
                clients(),
                running().size(),
                measured().size());
    }

    List<Vitals.UserCount> top(Ranking ranking) {
        return Vitals.UserCount.highest(
                measured().stream()
                        .flatMap(node -> node.vitals().top(ranking).stream())
                        .collect(Collectors.toMap(Vitals.UserCount::user, Vitals.UserCount::count, Long::sum)),
                LISTED);
    }

    /** Most connections first. */
    List<TopLists.Client> clients() {
        Map<String, ClientCounts.Figures> sums = new TreeMap<>();
        measured()
                .forEach(node -> node.vitals()
                        .clients()
                        .forEach((name, figures) -> sums.merge(name, figures, ClientCounts.Figures::plus)));
        return sums.entrySet().stream()
                .map(sum -> new TopLists.Client(
                        sum.getKey(),
                        sum.getValue().connections(),
                        sum.getValue().flaps(),
                        sum.getValue().lost()))
                .sorted(Comparator.comparingLong(TopLists.Client::connections).reversed())
                .limit(2L * ClientCounts.MAX_NAMES)
                .toList();
    }

    /** Some of the users whom a finding hurt, from the nodes that it names, or from all if it names none. */
    Stream<Incident.HurtUser> hurtBy(Health.Finding finding) {
        return finding.kind().harm().stream()
                .flatMap(harm -> nodes.stream()
                        .filter(node -> node.report().vitals() != null)
                        .filter(node ->
                                finding.nodes().isEmpty() || finding.nodes().contains(node.name()))
                        .flatMap(node -> node.vitals().hurt(harm).stream()
                                .map(user -> new Incident.HurtUser(user, harm, node.name()))));
    }

    private static long count(Node node, WireEnum... counts) {
        return Stream.of(counts).mapToLong(node.vitals()::count).sum();
    }
}
