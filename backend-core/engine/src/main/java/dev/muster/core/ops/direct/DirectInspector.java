package dev.muster.core.ops.direct;

import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.MonitoringQueries;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserQueries;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.ops.ZoneQueries;
import dev.muster.core.repair.sweep.Sweep;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Looks straight at the stores, so it works when every node is down.
 *
 * @param onNode whether this process is a node, so that a store that it cannot reach is the deployment's trouble
 */
public record DirectInspector(OpsStores opsStores, Loop loop, boolean onNode) implements Inspector {
    /** For an attachment. */
    public DirectInspector(OpsStores opsStores, Loop loop) {
        this(opsStores, loop, false);
    }

    @Override
    public HeatQueries heat() {
        return new DirectHeat(opsStores, loop);
    }

    @Override
    public MonitoringQueries monitoring() {
        return new DirectMonitoring(opsStores, loop, onNode);
    }

    @Override
    public CompletableFuture<DeploymentView> deployment() {
        return opsStores.deployment().get();
    }

    @Override
    public CompletableFuture<FleetView> fleet(boolean brief) {
        return opsStores.ifSameDeployment(() -> new FleetReader(opsStores.reports(), loop).view(brief));
    }

    @Override
    public CompletableFuture<ShardsView> shards() {
        return opsStores.shards().probe();
    }

    /**
     * The stamp's shard may be down while the user's is up. So only a stamp of another deployment stops this, and not
     * one that cannot be read.
     */
    @Override
    public CompletableFuture<UserReport> user(UserId user) {
        return deployment()
                .handle((same, failure) -> failure != null && Futures.cause(failure) instanceof Refusal refusal
                        ? Optional.of(refusal)
                        : Optional.<Refusal>empty())
                .thenCombine(new UserReportBuilder(opsStores, loop.clock()).of(user), (refused, report) -> {
                    if (refused.isPresent()) {
                        throw refused.get();
                    }
                    return report;
                });
    }

    @Override
    public CompletableFuture<SeenBy> seenBy(UserId user, UserId viewer) {
        return user(user).thenCompose(report -> VisibilityCheck.read(opsStores, report, viewer, loop));
    }

    @Override
    public CompletableFuture<Inventory> inventory(UserId user) {
        return opsStores.ifSameDeployment(() -> {
            opsStores.requireDurable();
            return opsStores.inventory(user);
        });
    }

    @Override
    public CompletableFuture<LeasePage> leases(LeaseQuery query) {
        return opsStores.ifSameDeployment(() -> new LeasePager(opsStores).page(query));
    }

    @Override
    public CompletableFuture<UserThreads> threads(UserId user) {
        return opsStores.ifSameDeployment(() -> UserThreadsReader.read(opsStores.requireDurable(), user));
    }

    @Override
    public UserQueries users() {
        return new DirectUserQueries(opsStores, loop.clock());
    }

    @Override
    public ZoneQueries zones() {
        return new DirectZoneQueries(opsStores);
    }

    @Override
    public RiderQueries riders() {
        return new DirectRiderQueries(opsStores);
    }

    @Override
    public CompletableFuture<PolicyList> policies() {
        return opsStores.ifSameDeployment(opsStores.policies()::read).thenApply(PolicyList::of);
    }

    @Override
    public CompletableFuture<CellReport> cell(String geohash) {
        return opsStores.ifSameDeployment(() -> new CellOperations(opsStores).report(geohash));
    }

    @Override
    public CompletableFuture<Events> events(TimeRange range, @Nullable UserId user, boolean everyKind) {
        return DirectMonitoring.fromArchive(
                opsStores,
                audit -> user == null
                        ? new TimelineReader(audit.archive()).events(range, everyKind)
                        : audit.about(user, range));
    }

    @Override
    public CompletableFuture<Rates> rates(TimeRange range) {
        return DirectMonitoring.fromArchive(opsStores, audit -> new RollupReader(audit.archive()).rates(range));
    }

    @Override
    public CompletableFuture<List<SweepReport>> sweeps() {
        return opsStores.ifSameDeployment(
                () -> opsStores.requireDurable().sweeps().list());
    }

    @Override
    public SweepRun dryRun(SweepPlan plan, Author by) {
        return new Sweep(
                        SweepReport.planned(false, plan, by, loop.clock().now()),
                        opsStores.repairer(),
                        opsStores.registry(),
                        StoreTrust.ALWAYS,
                        loop)
                .startAfter(deployment());
    }

    @Override
    public OptionalLong requestsSent() {
        return opsStores.shards().commandsSent();
    }
}
