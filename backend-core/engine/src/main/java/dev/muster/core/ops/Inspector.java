package dev.muster.core.ops;

import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Looks at a deployment and changes nothing. Methods may be called from any thread and never block. A future fails with
 * {@link Unavailable} when a store cannot be reached, and with a {@link Refusal} when a permission is missing.
 */
public interface Inspector {
    CompletableFuture<DeploymentView> deployment();

    /** Built from the nodes' own reports, so its cost does not grow with the number of users. */
    CompletableFuture<FleetView> fleet();

    /** Works on any Redis, whether or not it holds a deployment. */
    CompletableFuture<ShardsView> shards();

    /** Answers even when the user's shard is down, with the verdict {@code UNREACHABLE}. */
    CompletableFuture<UserReport> user(UserId user);

    CompletableFuture<SeenBy> seenBy(UserId user, UserId viewer);

    /** This walks the nodes' rosters, so it is for one request, not for a screen's refresh. */
    CompletableFuture<Inventory> inventory(UserId user);

    CompletableFuture<LeasePage> leases(LeaseQuery query);

    CompletableFuture<UserThreads> threads(UserId user);

    RiderQueries riders();

    CompletableFuture<PolicyList> policies();

    /** Of the cell that holds this geohash. */
    CompletableFuture<CellReport> cell(String geohash);

    CompletableFuture<Events> events(TimeRange range);

    CompletableFuture<Rates> rates(TimeRange range);

    /** The latest stored sweeps, newest first. */
    CompletableFuture<List<SweepReport>> sweeps();

    /** Starts a sweep that repairs nothing, and is not stored. */
    default SweepRun dryRun(SweepPlan plan) {
        return dryRun(plan, Author.here(""));
    }

    /** As {@link #dryRun(SweepPlan)}, for somebody else. A node takes the name from the token instead. */
    SweepRun dryRun(SweepPlan plan, Author by);

    /** How many commands this process has sent to Redis, or requests to a node. Nothing if its live store is in its own memory. */
    OptionalLong requestsSent();
}
