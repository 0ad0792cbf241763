package dev.muster.core.ops;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.model.Loop;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/** Looks straight at the stores, so it works when every node is down. */
public record DirectInspector(Sources sources, Loop loop) implements Inspector {
    @Override
    public CompletableFuture<DeploymentView> deployment() {
        return sources.deployment().get();
    }

    @Override
    public CompletableFuture<FleetView> fleet() {
        return Fleet.read(sources.registry()).thenApplyAsync(Fleet::view, loop);
    }

    @Override
    public CompletableFuture<ShardsView> shards() {
        return sources.shards().probe();
    }

    @Override
    public CompletableFuture<UserReport> user(UserId user) {
        return new UserReports(sources, loop.clock()).of(user);
    }

    @Override
    public CompletableFuture<LeasePage> leases(LeaseQuery query) {
        return new LeaseTable(sources).page(query);
    }

    @Override
    public SweepRun dryRun(SweepPlan plan) {
        return new LocalSweep(sources, Certainty.ALWAYS, loop, plan, false);
    }
}
