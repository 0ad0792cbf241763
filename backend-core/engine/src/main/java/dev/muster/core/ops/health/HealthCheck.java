package dev.muster.core.ops.health;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs every check, and puts the findings into a sentence. */
public final class HealthCheck {
    /** Worst first, and then in the order of the kinds. */
    static final Comparator<Health.Finding> ORDER = Comparator.comparing(
                    Health.Finding::level, Comparator.reverseOrder())
            .thenComparing(Health.Finding::kind)
            .thenComparing(Health.Finding::size, Comparator.reverseOrder());

    private HealthCheck() {}

    public static Health judge(Evidence evidence) {
        FleetEvidence fleet = evidence.fleet();
        ShardsView shards = evidence.shards();
        List<Health.Finding> findings = new ArrayList<>(unread(evidence));
        if (fleet != null) {
            findings.addAll(new SymptomChecks(fleet).findings());
            findings.addAll(new NodeChecks(fleet).findings());
            if (fleet.unread() > 0) {
                findings.add(notChecked("The reports of " + Words.count(fleet.unread(), "node") + " cannot be read."));
            }
        }
        if (shards != null && shards.kind() != ShardsView.Kind.MEMORY) {
            findings.addAll(new ShardChecks(
                            shards, requireNonNullElse(fleet, new FleetEvidence(Instant.EPOCH, List.of())))
                    .findings());
        }
        findings.sort(ORDER);
        Health.Severity level =
                findings.isEmpty() ? Health.Severity.OK : findings.get(0).level();
        return new Health(
                level,
                level == Health.Severity.OK
                        ? healthy(requireNonNull(fleet), requireNonNull(shards))
                        : sentence(findings),
                List.copyOf(findings));
    }

    /** The worst symptom, and then the worst cause. With neither, the worst of the rest. They must be in {@link #ORDER}. */
    static String sentence(List<Health.Finding> findings) {
        Optional<Health.Finding> symptom = first(findings, FindingKind.Group.SYMPTOM);
        Optional<Health.Finding> cause = first(findings, FindingKind.Group.CAUSE);
        if (symptom.isPresent() && cause.isPresent()) {
            return symptom.get().text() + " Likely cause: " + cause.get().text();
        }
        return symptom.or(() -> cause).orElse(findings.get(0)).text();
    }

    /** Mending the cause comes before easing the symptom. */
    static String nextStep(List<Health.Finding> findings) {
        return first(findings, FindingKind.Group.CAUSE)
                .orElse(findings.get(0))
                .kind()
                .nextStep();
    }

    private static Optional<Health.Finding> first(List<Health.Finding> findings, FindingKind.Group group) {
        return findings.stream()
                .filter(finding -> finding.kind().group() == group)
                .findFirst();
    }

    private static List<Health.Finding> unread(Evidence evidence) {
        if (evidence.fleet() == null && evidence.shards() == null && evidence.onNode()) {
            return List.of(Health.Finding.of(
                    FindingKind.STORE_UNREACHABLE,
                    Health.Severity.CRITICAL,
                    1,
                    "The live store cannot be reached, at least from one node, so nobody can connect there. "
                            + evidence.fleetProblem()));
        }
        return Stream.concat(
                        Stream.ofNullable(evidence.fleetProblem())
                                .map(why -> "The nodes' reports cannot be read. " + why),
                        Stream.ofNullable(evidence.shardsProblem())
                                .map(why -> "The Redis servers cannot be checked. " + why))
                .map(HealthCheck::notChecked)
                .toList();
    }

    static Health.Finding notChecked(String text) {
        return Health.Finding.of(FindingKind.NOT_CHECKED, Health.Severity.UNKNOWN, 1, text);
    }

    private static String healthy(FleetEvidence fleet, ShardsView shards) {
        long nodes = fleet.nodes().stream()
                .filter(node -> node.view().state() == NodeView.Life.LIVE)
                .count();
        return "Healthy: " + Words.count(nodes, "node") + (nodes == 1 ? " is" : " are") + " serving "
                + Words.count(fleet.connections(), "connection") + " on "
                + (shards.kind() == ShardsView.Kind.MEMORY
                        ? "the memory store"
                        : Words.count(shards.servers().size(), "Redis server"))
                + ".";
    }
}
