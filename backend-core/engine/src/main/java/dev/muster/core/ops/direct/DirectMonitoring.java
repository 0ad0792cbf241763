package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.History;
import dev.muster.core.ops.HistoryQuery;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.KeyFamilies;
import dev.muster.core.ops.MonitoringQueries;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.TopLists;
import dev.muster.core.ops.health.Evidence;
import dev.muster.core.ops.health.HealthCheck;
import dev.muster.core.ops.health.IncidentStore;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers the monitoring queries from the nodes' reports, the Redis servers and the archive. */
public record DirectMonitoring(OpsStores opsStores, Loop loop, boolean onNode) implements MonitoringQueries {
    /** Everything from which health is judged. */
    public CompletableFuture<Evidence> evidence() {
        return evidence(opsStores.ifSameDeployment(() -> FleetReports.read(opsStores.reports(), loop.background())));
    }

    private CompletableFuture<Evidence> evidence(CompletableFuture<FleetReports> reports) {
        return Evidence.gather(
                reports.thenApply(FleetReports::evidence), opsStores.shards().probe(), onNode);
    }

    @Override
    public CompletableFuture<Health> health() {
        Function<CompletableFuture<FleetReports>, CompletableFuture<Health>> judge =
                reports -> evidence(reports).thenApply(HealthCheck::judge);
        return opsStores
                .deployment()
                .get()
                .handle((same, failure) -> Optional.ofNullable(failure))
                .thenCompose(failure -> failure.map(cause -> judge.apply(failedFuture(cause)))
                        .orElseGet(() -> new FleetReader(opsStores.reports(), loop)
                                .read(summary -> completedFuture(summary.health()), judge)));
    }

    @Override
    public CompletableFuture<Incident.Listing> incidents(TimeRange range) {
        return fromArchive(opsStores, audit -> new IncidentStore(audit.archive()).overlapping(range))
                .thenApply(Incident.Listing::new);
    }

    @Override
    public CompletableFuture<TopLists> top() {
        return opsStores.ifSameDeployment(() -> new FleetReader(opsStores.reports(), loop)
                .read(
                        summary -> completedFuture(summary.top()),
                        reports -> reports.thenApply(all -> all.evidence().top())));
    }

    @Override
    public CompletableFuture<History> history(TimeRange range, HistoryQuery query) {
        return Futures.attempt(
                () -> fromArchive(opsStores, audit -> new RollupReader(audit.archive()).history(range, query)));
    }

    @Override
    public CompletableFuture<KeyFamilies> keyFamilies(String address) {
        return opsStores
                .registry()
                .memberList()
                .thenCompose(listed -> opsStores
                        .shards()
                        .sampleKeys(
                                address,
                                listed.members().stream().map(Member::id).toList()));
    }

    /**
     * Reads the archive, which works while the live store is down. With no durable store, the deployment is checked
     * first, so that the error names the real cause.
     */
    static <T> CompletableFuture<T> fromArchive(
            OpsStores opsStores, Function<AuditLog, CompletableFuture<T>> question) {
        Supplier<CompletableFuture<T>> ask =
                () -> question.apply(opsStores.requireDurable().audit());
        return opsStores.durable() == null ? opsStores.ifSameDeployment(ask) : ask.get();
    }
}
