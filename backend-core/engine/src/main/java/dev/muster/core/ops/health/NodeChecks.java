package dev.muster.core.ops.health;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.NodeView;
import dev.muster.core.report.Vitals;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for causes in the nodes: their state, their loops, their queues and their settings. */
record NodeChecks(FleetEvidence fleet) {
    /** A node beats every second. */
    private static final Duration SILENT_FROM = ofSeconds(4);

    /** One stall counts from this length. Shorter ones, such as a pause for garbage, count if they are repeated. */
    private static final Duration LONG_STALL = ofSeconds(2);

    private static final int REPEATED = 3;
    private static final Duration CRITICAL_STALL = ofSeconds(5);
    private static final int FLOOD = 100;

    /** A healthy node has a few of each waiting at any moment, but never this many for long. */
    private static final int LONG_QUEUE = 100;

    List<Health.Finding> findings() {
        return Stream.of(
                        nobodyServes().stream(),
                        fleet.nodes().stream().flatMap(node -> silent(node).stream()),
                        fleet.running().stream().flatMap(node -> diskFull(node).stream()),
                        fleet.measured().stream().flatMap(node -> stalled(node).stream()),
                        Vitals.QUEUES.stream().flatMap(queue -> filling(queue).stream()),
                        durableStoreDown().stream(),
                        restored().stream(),
                        flooding().stream(),
                        differingSettings(),
                        unsafeTokens(),
                        notes())
                .flatMap(findings -> findings)
                .toList();
    }

    private Optional<Health.Finding> nobodyServes() {
        if (fleet.running().isEmpty()) {
            return Optional.of(
                    Health.Finding.of(
                            FindingKind.NO_NODE,
                            Health.Severity.CRITICAL,
                            1,
                            "No node is alive. Nobody can connect, and accounts may be left as ghosts: run a sweep to count them."));
        }
        return fleet.nodes().stream().anyMatch(node -> node.view().state() == NodeView.Life.LIVE)
                ? Optional.empty()
                : Optional.of(Health.Finding.of(
                        FindingKind.ALL_DRAINING,
                        Health.Severity.CRITICAL,
                        1,
                        "Every running node is draining, so nobody can connect."));
    }

    /** A node that has been started again under its name is back, though its last run is listed until it has been reaped. */
    private Optional<Health.Finding> silent(FleetEvidence.Node node) {
        NodeView view = node.view();
        boolean isSilent = view.state() == NodeView.Life.DEAD
                || (view.state().isRunning() && view.reportAge().compareTo(SILENT_FROM) >= 0);
        if (!isSilent
                || fleet.running().stream()
                        .anyMatch(other ->
                                other.name().equals(node.name()) && other.view().incarnation() > view.incarnation())) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                        FindingKind.NODE_SILENT,
                        Health.Severity.WARNING,
                        view.reportAge().toMillis() / 1e3,
                        "Node " + node.name() + " has gone silent for " + Durations.words(view.reportAge()) + ", with "
                                + Words.count(view.connections(), "connection")
                                + ". Its users go offline as their leases run out, unless they reconnect.")
                .onNodes(List.of(node.name())));
    }

    private static Optional<Health.Finding> diskFull(FleetEvidence.Node node) {
        return Optional.ofNullable(node.view().storeProblem())
                .map(problem -> Health.Finding.of(
                                FindingKind.DISK_FULL,
                                Health.Severity.CRITICAL,
                                1,
                                "Node " + node.name() + ": " + problem)
                        .onNodes(List.of(node.name())));
    }

    /** A full disk is a finding of its own. */
    private Optional<Health.Finding> durableStoreDown() {
        List<FleetEvidence.Node> nodes = fleet.measured().stream()
                .filter(node ->
                        node.vitals().durableProblem() != null && node.view().storeProblem() == null)
                .toList();
        List<String> names = nodes.stream().map(FleetEvidence.Node::name).toList();
        return nodes.stream()
                .findFirst()
                .map(first -> Health.Finding.of(
                                FindingKind.DURABLE_STORE_DOWN,
                                nodes.size() == fleet.measured().size()
                                        ? Health.Severity.CRITICAL
                                        : Health.Severity.WARNING,
                                nodes.size(),
                                "The durable store is not taking writes from " + Words.list(names)
                                        + ", so messages cannot be sent there. "
                                        + first.vitals().durableProblem())
                        .onNodes(names));
    }

    private static Optional<Health.Finding> stalled(FleetEvidence.Node node) {
        Timings.Summary lag = node.vitals().timing(Timing.LOOP_LAG);
        if (lag.worst().compareTo(LONG_STALL) < 0 && lag.slow() < REPEATED) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                        FindingKind.LOOP_STALLED,
                        lag.worst().compareTo(CRITICAL_STALL) >= 0 ? Health.Severity.CRITICAL : Health.Severity.WARNING,
                        lag.slow() * lag.worstMicros() / 1e6,
                        "Node " + node.name() + " stalled " + (lag.slow() == 1 ? "once" : lag.slow() + " times")
                                + Words.LATELY
                                + (lag.slow() == 1 ? ", for " : ", for up to ") + Words.time(lag.worst()) + ". Its "
                                + Words.count(node.view().connections(), "connection") + " got no answer meanwhile.")
                .onNodes(List.of(node.name())));
    }

    private Optional<Health.Finding> filling(Level queue) {
        List<FleetEvidence.Node> nodes = fleet.measured().stream()
                .filter(node -> node.vitals().queues().getOrDefault(queue.word(), 0L) >= longFrom(queue, node.vitals()))
                .toList();
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        long waiting =
                nodes.stream().mapToLong(node -> node.report().level(queue)).sum();
        List<String> names = nodes.stream().map(FleetEvidence.Node::name).toList();
        String what = switch (queue) {
            case UNSAVED -> " last-seen times are waiting for the durable store";
            case NOTIFICATIONS_WAITING -> " notifications are waiting for threads.webhook";
            case EVENTS_WAITING ->
                (waiting == 1 ? " event is" : " events are") + " waiting for events.webhook or events.kafka";
            case WORK_WAITING -> " hellos, positions and reads are waiting for the live store";
            case REQUESTS_WAITING -> " HTTP requests are waiting behind others of the same user";
            default -> " background writes are waiting for a store";
        };
        return Optional.of(Health.Finding.of(
                        queue == Level.EVENTS_WAITING ? FindingKind.EVENTS_WAITING : FindingKind.QUEUE_FILLING,
                        Health.Severity.WARNING,
                        waiting,
                        Words.count(waiting) + what + ", on " + Words.list(names) + ".")
                .onNodes(names));
    }

    /** A busy node always has a few batches of events on their way. But even one is trouble if its receiver refuses it. */
    private static int longFrom(Level queue, Vitals vitals) {
        return queue != Level.EVENTS_WAITING
                ? LONG_QUEUE
                : vitals.count(Count.EVENT_FAILURES) > 0 ? 1 : 50 * LONG_QUEUE;
    }

    private Optional<Health.Finding> restored() {
        List<String> names = fleet.nodesWith(Count.SHARD_LOSSES);
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(Health.Finding.of(
                                FindingKind.STORE_RESTORED,
                                Health.Severity.WARNING,
                                fleet.count(Count.SHARD_LOSSES),
                                "The live store failed over or lost data" + Words.LATELY
                                        + ", so the nodes are putting their leases back.")
                        .onNodes(names));
    }

    private Optional<Health.Finding> flooding() {
        long refused = fleet.count(Count.FRAMES_REFUSED, Count.REQUESTS_RATE_LIMITED);
        if (refused < FLOOD) {
            return Optional.empty();
        }
        Set<UserId> limited = fleet.measured().stream()
                .flatMap(node -> node.vitals().hurt(Harm.RATE_LIMITED).stream())
                .collect(Collectors.toSet());
        UserId worst = fleet.top(Ranking.REFUSALS).stream()
                .map(Vitals.UserCount::user)
                .filter(limited::contains)
                .findFirst()
                .orElse(null);
        List<String> names = fleet.nodesWith(Count.FRAMES_REFUSED, Count.REQUESTS_RATE_LIMITED);
        return Optional.of(Health.Finding.of(
                        FindingKind.USER_FLOODING,
                        Health.Severity.WARNING,
                        refused,
                        (limited.size() == 1 ? "One user is" : "Users are") + " flooding " + Words.list(names) + ": "
                                + Words.count(refused) + " frames and requests were refused for coming too fast"
                                + Words.LATELY + ".")
                .onNodes(names)
                .byUser(worst));
    }

    /** A setting that only some versions have is compared among the nodes that have it. */
    private Stream<Health.Finding> differingSettings() {
        Map<String, Map<String, List<String>>> nodesByValueByKey = new TreeMap<>();
        fleet.measured()
                .forEach(node -> node.vitals()
                        .configuration()
                        .settings()
                        .forEach((key, value) -> nodesByValueByKey
                                .computeIfAbsent(key, first -> new TreeMap<>())
                                .computeIfAbsent(value, first -> new ArrayList<>())
                                .add(node.name())));
        return nodesByValueByKey.entrySet().stream()
                .filter(setting -> setting.getValue().size() > 1)
                .map(setting -> Health.Finding.of(
                                FindingKind.SETTINGS_DIFFER,
                                Health.Severity.WARNING,
                                1,
                                setting.getValue().entrySet().stream()
                                        .map(value -> (value.getKey().isEmpty() ? "not set" : value.getKey()) + " on "
                                                + Words.list(value.getValue()))
                                        .collect(
                                                joining("; ", "The nodes disagree on " + setting.getKey() + ": ", ".")))
                        .onNodes(Collections.min(setting.getValue().values(), Comparator.comparingInt(List::size))));
    }

    private Stream<Health.Finding> unsafeTokens() {
        Map<String, List<String>> nodesByWarning = new TreeMap<>();
        fleet.measured()
                .forEach(node -> node.vitals()
                        .configuration()
                        .unsafeTokens()
                        .forEach(warning -> nodesByWarning
                                .computeIfAbsent(warning, first -> new ArrayList<>())
                                .add(node.name())));
        return nodesByWarning.entrySet().stream()
                .map(warning -> Health.Finding.of(
                                FindingKind.UNSAFE_TOKENS, Health.Severity.WARNING, 1, warning.getKey())
                        .onNodes(warning.getValue()));
    }

    private Stream<Health.Finding> notes() {
        List<Health.Finding> notes = new ArrayList<>();
        List<String> unmeasured = fleet.running().stream()
                .filter(node -> node.report().vitals() == null)
                .map(FleetEvidence.Node::name)
                .toList();
        if (!unmeasured.isEmpty()) {
            notes.add(HealthCheck.notChecked("What the users of " + Words.list(unmeasured)
                            + " feel is not known, because that version does not report it.")
                    .onNodes(unmeasured));
        }
        List<String> versions = fleet.running().stream()
                .map(node -> node.view().version())
                .distinct()
                .sorted()
                .toList();
        if (versions.size() > 1) {
            notes.add(Health.Finding.of(
                    FindingKind.VERSIONS_DIFFER,
                    Health.Severity.OK,
                    1,
                    "The nodes run different versions: " + String.join(", ", versions) + "."));
        }
        long slowReaders = fleet.running().stream()
                .mapToLong(node -> node.report().level(Level.SLOW_READERS))
                .sum();
        if (slowReaders > 0) {
            notes.add(Health.Finding.of(
                    FindingKind.SLOW_READERS,
                    Health.Severity.OK,
                    slowReaders,
                    "Frames are waiting for " + Words.count(slowReaders, "slow reader") + "."));
        }
        return notes.stream();
    }
}
