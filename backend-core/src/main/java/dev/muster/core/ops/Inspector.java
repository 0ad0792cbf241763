package dev.muster.core.ops;

import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * Looks at a deployment and changes nothing. Methods may be called from any thread and never block. A future fails with
 * {@link Unavailable} when a store cannot be reached, and with a {@link Refusal} when a permission is missing.
 */
public interface Inspector {
    CompletableFuture<DeploymentView> deployment();

    /** Built from the nodes' own reports, so its cost does not grow with the number of users. */
    CompletableFuture<FleetView> fleet();

    CompletableFuture<ShardsView> shards();

    /** Answers even when the user's shard is down, with the verdict {@code UNREACHABLE}. */
    CompletableFuture<UserReport> user(UserId user);

    CompletableFuture<LeasePage> leases(LeaseQuery query);

    /** Starts a sweep that repairs nothing. */
    SweepRun dryRun(SweepPlan plan);
}
