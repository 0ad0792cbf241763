package dev.muster.core.ops.health;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.model.Cause;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.TopLists;
import dev.muster.core.report.Baseline;
import dev.muster.core.report.Vitals;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Looks for what users feel. Phones lose connections and flap all the time, so those two are judged by their share of the
 * connections, and against the deployment's usual rate.
 */
record SymptomChecks(FleetEvidence fleet) {
    /** Fewer than this may be one user's bad day. */
    private static final int FEWEST = 5;

    private static final int TIMES_USUAL = 3;
    private static final double LOST_SHARE = 0.1;
    private static final double FALL_SHARE = 0.2;
    private static final double FLAP_SHARE = 0.01;
    private static final double CLIENT_FLAP_SHARE = 0.05;
    private static final double REFUSED_SHARE = 0.05;
    private static final double LATE_SHARE = 0.01;

    /** From here on a symptom is critical, however usual it has become. */
    private static final double CRITICAL_SHARE = 0.5;

    private static final Duration VERY_LATE = ofSeconds(10);

    List<Health.Finding> findings() {
        return Stream.of(
                        Stream.concat(fallen().stream(), broken().stream()).min(HealthCheck.ORDER),
                        flapping(),
                        failedHeartbeats(),
                        refusedHellos(),
                        late(Timing.PRESENCE_DELAY, "Changes of presence"),
                        late(Timing.MESSAGE_DELAY, "Messages"),
                        late(Timing.ROOM_DELAY, "Changes in rooms"),
                        late(Timing.POSITION_DELAY, "Positions"))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Connections that have gone and not come back. Those that said goodbye, or that a drain is moving, are not lost. */
    private Optional<Health.Finding> fallen() {
        Baseline baseline = fleet.baseline();
        long moving = fleet.nodes().stream()
                .filter(node -> node.view().state() != NodeView.Life.DEAD)
                .flatMap(node -> Stream.ofNullable(node.view().drain()))
                .mapToLong(DrainProgress::waiting)
                .sum();
        long now = fleet.connections();
        long peak = baseline.peakConnections();
        long missing = peak - now - moving - baseline.closedSincePeak() - fleet.count(Cause.CLOSED);
        if (missing < Math.max(FEWEST, FALL_SHARE * peak)) {
            return Optional.empty();
        }
        double share = (double) (peak - now) / peak;
        return Optional.of(Health.Finding.of(
                        FindingKind.CONNECTIONS_LOST,
                        severity(share),
                        share,
                        "Connections have fallen by " + Words.percent(share) + ", from " + Words.count(peak) + " to "
                                + Words.count(now) + ".")
                .onNodes(fleet.nodesWith(Cause.BROKEN, Cause.EXPIRED)));
    }

    private Optional<Health.Finding> broken() {
        long lost = fleet.count(Cause.BROKEN, Cause.EXPIRED);
        long held = Math.max(fleet.connections(), fleet.baseline().peakConnections());
        double share = (double) lost / Math.max(1, Math.max(lost, held));
        if (!isUnusual(lost, share, LOST_SHARE, fleet.baseline().lostPerSecond())) {
            return Optional.empty();
        }
        List<String> clients = standingOut(TopLists.Client::lost, LOST_SHARE);
        return Optional.of(Health.Finding.of(
                        FindingKind.CONNECTIONS_LOST,
                        severity(share),
                        share,
                        Words.count(lost) + " connections broke" + Words.LATELY + mostlyOf(clients) + ". "
                                + Words.count(fleet.connections()) + " are open now.")
                .onNodes(fleet.nodesWith(Cause.BROKEN, Cause.EXPIRED))
                .ofClients(clients));
    }

    private Optional<Health.Finding> flapping() {
        long flaps = fleet.count(Count.FLAPS);
        double share = (double) flaps / Math.max(1, Math.max(flaps, fleet.connections()));
        List<String> clients = standingOut(TopLists.Client::flaps, CLIENT_FLAP_SHARE);
        if (clients.isEmpty()
                && !isUnusual(flaps, share, FLAP_SHARE, fleet.baseline().flapsPerSecond())) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                        FindingKind.FLAPPING,
                        severity(share),
                        flaps,
                        "Users went offline and came straight back " + Words.count(flaps) + " times" + Words.LATELY
                                + mostlyOf(clients) + ".")
                .onNodes(fleet.nodesWith(Count.FLAPS))
                .ofClients(clients));
    }

    /** The clients to which it happens much more, for each connection, than to all the others. */
    private List<String> standingOut(ToLongFunction<TopLists.Client> count, double leastShare) {
        List<TopLists.Client> clients = fleet.clients();
        long all = clients.stream().mapToLong(count).sum();
        long connections =
                clients.stream().mapToLong(TopLists.Client::connections).sum();
        return clients.stream()
                .filter(client -> {
                    long own = count.applyAsLong(client);
                    long othersConnections = connections - client.connections();
                    double share = (double) own / Math.max(1, Math.max(own, client.connections()));
                    return own >= FEWEST
                            && share >= leastShare
                            && othersConnections > 0
                            && share >= 2.0 * TIMES_USUAL * (all - own) / othersConnections;
                })
                .sorted(Comparator.comparingLong(count).reversed())
                .map(TopLists.Client::client)
                .toList();
    }

    private static String mostlyOf(List<String> clients) {
        return clients.isEmpty() ? "" : ", above all on the client " + Words.list(clients);
    }

    private Optional<Health.Finding> failedHeartbeats() {
        long failed = fleet.count(Count.HEARTBEATS_FAILED);
        boolean goingOn =
                fleet.running().stream().anyMatch(node -> node.report().perSecond(Count.HEARTBEATS_FAILED) > 0);
        if (failed == 0) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                        FindingKind.HEARTBEATS_FAILED,
                        goingOn ? Health.Severity.CRITICAL : Health.Severity.WARNING,
                        failed,
                        Words.count(failed, "heartbeat") + " did not reach the live store" + Words.LATELY + ".")
                .onNodes(fleet.nodesWith(Count.HEARTBEATS_FAILED)));
    }

    private Optional<Health.Finding> refusedHellos() {
        long refused = fleet.count(Count.HELLOS_REFUSED);
        double share = (double) refused / Math.max(1, refused + fleet.count(Cause.CONNECTED));
        if (refused < FEWEST || share < REFUSED_SHARE) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                        FindingKind.HELLOS_REFUSED,
                        severity(share),
                        refused,
                        Words.count(refused) + " attempts to connect, " + Words.percent(share) + " of all, were refused"
                                + Words.LATELY + ".")
                .onNodes(fleet.nodesWith(Count.HELLOS_REFUSED)));
    }

    /** Each node is judged by itself, so that a large fleet does not hide one. */
    private Optional<Health.Finding> late(Timing timing, String what) {
        List<FleetEvidence.Node> nodes = fleet.measured().stream()
                .filter(node -> isLate(node.vitals().timing(timing)))
                .toList();
        Timings.Summary all = nodes.stream()
                .map(node -> node.vitals().timing(timing))
                .reduce(Timings.Summary.NONE, Timings.Summary::plus);
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = nodes.stream().map(FleetEvidence.Node::name).toList();
        boolean critical =
                all.worst().compareTo(VERY_LATE) >= 0 && all.slow() >= Math.max(FEWEST, CRITICAL_SHARE * all.count());
        return Optional.of(Health.Finding.of(
                        FindingKind.LATE_PUSHES,
                        critical ? Health.Severity.CRITICAL : Health.Severity.WARNING,
                        all.worstMicros() / 1e6,
                        what + " reached users up to " + Words.time(all.worst()) + " late: " + Words.count(all.slow())
                                + " of " + Words.count(all.count()) + " on " + Words.list(names) + Words.LATELY + ".")
                .onNodes(names));
    }

    private static boolean isLate(Timings.Summary delays) {
        return delays.worst().compareTo(VERY_LATE) >= 0
                || delays.slow() >= Math.max(FEWEST, LATE_SHARE * delays.count());
    }

    private static boolean isUnusual(long count, double share, double leastShare, double usualPerSecond) {
        return count >= FEWEST
                && share >= leastShare
                && (share >= CRITICAL_SHARE || count >= TIMES_USUAL * usualPerSecond * Vitals.WINDOW.toSeconds());
    }

    private static Health.Severity severity(double share) {
        return share >= CRITICAL_SHARE ? Health.Severity.CRITICAL : Health.Severity.WARNING;
    }
}
