package dev.muster.core.ops.direct;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.Range;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.RiderDesk;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.repair.sweep.Sweep;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Looks straight at the stores, so it works when every node is down. */
public record DirectInspector(Sources sources, Loop loop) implements Inspector {
    @Override
    public CompletableFuture<DeploymentView> deployment() {
        return sources.deployment().get();
    }

    @Override
    public CompletableFuture<FleetView> fleet() {
        return sources.checked(() -> Fleet.read(sources.registry())).thenApplyAsync(Fleet::view, loop);
    }

    @Override
    public CompletableFuture<ShardsView> shards() {
        return sources.shards().probe();
    }

    /** The stamp is on one shard and the user may be on another, so only a refusal of the deployment stops this. */
    @Override
    public CompletableFuture<UserReport> user(UserId user) {
        return deployment()
                .handle((same, failure) -> failure != null && Futures.cause(failure) instanceof Refusal refusal
                        ? Optional.of(refusal)
                        : Optional.<Refusal>empty())
                .thenCombine(new UserReports(sources, loop.clock()).of(user), (refused, report) -> {
                    if (refused.isPresent()) {
                        throw refused.get();
                    }
                    return report;
                });
    }

    @Override
    public CompletableFuture<SeenBy> seenBy(UserId user, UserId viewer) {
        return user(user).thenCompose(report -> Sight.read(sources, report, viewer, loop));
    }

    @Override
    public CompletableFuture<Inventory> inventory(UserId user) {
        return sources.checked(() -> {
            sources.requireDurable();
            return Inventory.take(sources.catalogue(), user);
        });
    }

    @Override
    public CompletableFuture<LeasePage> leases(LeaseQuery query) {
        return sources.checked(() -> new LeaseTable(sources).page(query));
    }

    @Override
    public CompletableFuture<UserThreads> threads(UserId user) {
        return sources.checked(() -> UserThreads.read(sources.requireDurable(), user));
    }

    @Override
    public RiderDesk riders() {
        return new DirectRiderDesk(sources);
    }

    @Override
    public CompletableFuture<PolicyList> policies() {
        return sources.checked(sources.policies()::read).thenApply(PolicyList::of);
    }

    @Override
    public CompletableFuture<CellReport> cell(String geohash) {
        return sources.checked(() -> new Cells(sources).report(geohash));
    }

    @Override
    public CompletableFuture<Events> events(Range range) {
        return ofThePast(timeline -> timeline.events(range));
    }

    @Override
    public CompletableFuture<Rates> rates(Range range) {
        return ofThePast(timeline -> timeline.rates(range));
    }

    @Override
    public CompletableFuture<List<SweepReport>> sweeps() {
        return sources.checked(() -> sources.requireDurable().sweeps().list());
    }

    @Override
    public SweepRun dryRun(SweepPlan plan, Author by) {
        return new Sweep(
                        SweepReport.planned(false, plan, by, loop.clock().now()),
                        sources.repairs(),
                        sources.registry(),
                        Certainty.ALWAYS,
                        loop)
                .startAfter(deployment());
    }

    @Override
    public OptionalLong requestsSent() {
        return sources.shards().commandsSent();
    }

    /** The past can be read while the live store is down. Without the durable store, the first thing missing is named. */
    private <T> CompletableFuture<T> ofThePast(Function<Timeline, CompletableFuture<T>> question) {
        Supplier<CompletableFuture<T>> ask = () ->
                question.apply(new Timeline(sources.requireDurable().audit().archive()));
        return sources.durable() == null ? sources.checked(ask) : ask.get();
    }
}
