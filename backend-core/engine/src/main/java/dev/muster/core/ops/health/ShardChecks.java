package dev.muster.core.ops.health;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.report.Vitals;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for causes in the Redis servers, by what they say of themselves and by what the nodes have measured of them. */
record ShardChecks(ShardsView view, FleetEvidence fleet) {
    private static final double MAX_SKEW = 1.5;
    private static final long MIN_KEYS_FOR_SKEW = 1_000;
    private static final double HIGH_MEMORY = 0.85;
    private static final double CRITICAL_MEMORY = 0.95;
    private static final Duration FULL_SOON = ofMinutes(30);
    private static final int REPEATED = 3;
    private static final double SLOW_SHARE = 0.1;

    List<Health.Finding> findings() {
        List<Vitals> witnesses = fleet.measured().stream()
                .map(node -> node.vitals())
                .filter(vitals -> !isItselfSlow(vitals))
                .toList();
        return serving()
                .flatMap(shard -> Stream.concat(
                                availability(shard),
                                Stream.ofNullable(shard.primary().figures())
                                        .flatMap(figures -> Stream.of(
                                                slow(shard.primary().address(), witnesses),
                                                memory(shard.primary(), figures),
                                                eviction(shard.primary().address(), figures),
                                                skew(shard.primary().address(), figures)))
                                        .flatMap(Optional::stream))
                        .map(finding -> finding.onShard(shard.primary().address())))
                .toList();
    }

    private Stream<ShardsView.Shard> serving() {
        return view.shards().stream().filter(shard -> shard.slotCount() > 0);
    }

    private Stream<Health.Finding> availability(ShardsView.Shard shard) {
        ShardsView.Server primary = shard.primary();
        if (primary.isSilent()) {
            return Stream.of(Health.Finding.of(
                    FindingKind.SHARD_DOWN, Health.Severity.CRITICAL, shard.slotCount(), shard.outage()));
        }
        List<Health.Finding> findings = new ArrayList<>();
        if (primary.figures() == null) {
            findings.add(HealthCheck.notChecked(primary.address() + " cannot be checked. " + primary.problem()));
        }
        // Outside a cluster, a primary that will not give its figures does not name its replicas either.
        if (shard.replicas().stream().allMatch(ShardsView.Server::isSilent)
                && (primary.figures() != null || view.kind() == ShardsView.Kind.REDIS_CLUSTER)) {
            findings.add(Health.Finding.of(
                    FindingKind.NO_REPLICA,
                    Health.Severity.WARNING,
                    1,
                    "Slots " + SlotRange.words(shard.slots()) + " have no replica to take over from "
                            + primary.address() + "."));
        }
        return findings.stream();
    }

    /** Most of the nodes must find it slow. */
    private static Optional<Health.Finding> slow(String address, List<Vitals> witnesses) {
        List<Timings.Summary> seen = witnesses.stream()
                .flatMap(vitals -> Stream.ofNullable(vitals.shardLatency().get(address)))
                .toList();
        long agreeing = seen.stream().filter(ShardChecks::isSlow).count();
        if (2 * agreeing <= seen.size()) {
            return Optional.empty();
        }
        Timings.Summary all = seen.stream().reduce(Timings.Summary.NONE, Timings.Summary::plus);
        return Optional.of(Health.Finding.of(
                FindingKind.SHARD_SLOW,
                Health.Severity.WARNING,
                all.slow() * all.worstMicros() / 1e6,
                "The shard at " + address + " is slow: " + all.slow() + " of the nodes' " + all.count() + " checks"
                        + Words.LATELY + " took over " + Words.time(Timing.STORE_LATENCY.slowFrom())
                        + ", and the worst " + Words.time(all.worst()) + "."));
    }

    private static boolean isSlow(Timings.Summary checks) {
        return checks.slow() >= Math.max(REPEATED, SLOW_SHARE * checks.count());
    }

    /** A node that stalls has no say. Nor has one that is short of CPU: it finds most shards slow, and its own loop about as late. */
    private static boolean isItselfSlow(Vitals vitals) {
        Timings.Summary lag = vitals.timing(Timing.LOOP_LAG);
        long slowShards = vitals.shardLatency().values().stream()
                .filter(ShardChecks::isSlow)
                .count();
        return lag.slow() > 0
                || (2 * slowShards > vitals.shardLatency().size()
                        && 2 * lag.worstMicros()
                                >= vitals.timing(Timing.STORE_LATENCY).worstMicros()
                        && lag.count() > 0);
    }

    private Optional<Health.Finding> memory(ShardsView.Server server, ShardsView.Figures figures) {
        if (server.isFull()) {
            return Optional.of(Health.Finding.of(
                    FindingKind.SHARD_FULL,
                    Health.Severity.CRITICAL,
                    1,
                    server.address() + ": " + ShardsView.Server.FULL));
        } else if (figures.memoryBytes() == null || figures.maxMemoryBytes() == null) {
            return Optional.empty();
        }
        double share = (double) figures.memoryBytes() / figures.maxMemoryBytes();
        double growth = fleet.baseline().memoryGrowth().getOrDefault(server.address(), 0.0);
        long free = Math.max(0, figures.maxMemoryBytes() - figures.memoryBytes());
        boolean fullSoon = growth > 0 && free / growth < FULL_SOON.toSeconds();
        if (share < HIGH_MEMORY && !fullSoon) {
            return Optional.empty();
        }
        return Optional.of(Health.Finding.of(
                FindingKind.MEMORY_HIGH,
                share >= CRITICAL_MEMORY ? Health.Severity.CRITICAL : Health.Severity.WARNING,
                share,
                server.address() + " uses " + Words.percent(share) + " of its maxmemory"
                        + (fullSoon
                                ? ", and at its present growth will be full in "
                                        + Durations.words(ofSeconds(Math.round(free / growth)))
                                : "")
                        + "."));
    }

    private static Optional<Health.Finding> eviction(String address, ShardsView.Figures figures) {
        return Optional.ofNullable(figures.eviction())
                .map(policy -> Health.Finding.of(
                        FindingKind.EVICTION,
                        Health.Severity.WARNING,
                        1,
                        address + " may drop leases when it is full: its policy is " + policy + ", not noeviction."));
    }

    private Optional<Health.Finding> skew(String address, ShardsView.Figures figures) {
        double mean = serving()
                .flatMap(shard -> Stream.ofNullable(shard.primary().figures()))
                .mapToLong(ShardsView.Figures::keys)
                .average()
                .orElseThrow();
        return figures.keys() < MIN_KEYS_FOR_SKEW || figures.keys() <= MAX_SKEW * mean
                ? Optional.empty()
                : Optional.of(Health.Finding.of(
                        FindingKind.KEYS_SKEWED,
                        Health.Severity.OK,
                        figures.keys() / mean,
                        address + " holds " + Words.percent(figures.keys() / mean - 1) + " more keys than the mean."));
    }
}
