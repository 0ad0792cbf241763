package dev.muster.core.ops;

import static dev.muster.core.auth.Role.OPERATOR;
import static dev.muster.core.auth.Role.SUPPORT;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a deployment and changes nothing. Methods may be called from any thread and never block. A future fails with
 * {@link Unavailable} when a store cannot be reached, and with a {@link Refusal} when a permission is missing.
 *
 * <p>{@code docs/contributing.md} has the steps for adding a query.
 */
public interface Inspector extends SweepInspector, RequestCounter {
    @OpsEndpoint(at = "GET /v1/ops/deployment", role = SUPPORT, summary = "Say which deployment this is")
    CompletableFuture<DeploymentView> deployment();

    /**
     * Built from the nodes' own reports, so its cost does not grow with the number of users. A brief one does not grow with the
     * number of nodes either.
     */
    @OpsEndpoint(at = "GET /v1/ops/fleet", role = SUPPORT, summary = "List the nodes, and what they add up to")
    CompletableFuture<FleetView> fleet(
            @Param(value = "brief", about = "in a large fleet, list only the nodes that most need a look")
                    boolean brief);

    default CompletableFuture<FleetView> fleet() {
        return fleet(false);
    }

    /** Works on any Redis, whether or not it holds a deployment. */
    @OpsEndpoint(at = "GET /v1/ops/shards", role = SUPPORT, summary = "List the live store's servers")
    CompletableFuture<ShardsView> shards();

    /** Succeeds even when the user's shard is down, with the verdict {@code UNREACHABLE}. */
    @OpsEndpoint(at = "GET /v1/ops/users/{id}", role = SUPPORT, summary = "Say why a user shows as they do")
    CompletableFuture<UserReport> user(@Param("id") UserId user);

    @OpsEndpoint(
            at = "GET /v1/ops/users/{id}/seen-by/{other}",
            role = SUPPORT,
            summary = "Say how another user sees them, and why")
    CompletableFuture<SeenBy> seenBy(@Param("id") UserId user, @Param("other") UserId viewer);

    /** This walks the nodes' rosters, so call it on request, and not on each refresh of a screen. */
    @OpsEndpoint(
            at = "GET /v1/ops/users/{id}/inventory",
            role = OPERATOR,
            summary = "Count what each store holds of a user")
    CompletableFuture<Inventory> inventory(@Param("id") UserId user);

    @OpsEndpoint(
            at = "GET /v1/ops/users/{id}/threads",
            role = SUPPORT,
            summary = "List a user's threads, without their text")
    CompletableFuture<UserThreads> threads(@Param("id") UserId user);

    @OpsEndpoint(at = "GET /v1/ops/leases", role = SUPPORT, summary = "Page through devices and their leases")
    CompletableFuture<LeasePage> leases(LeaseQuery query);

    @OpsEndpoint(at = "GET /v1/ops/cells", role = OPERATOR, summary = "List the cells that are hot or pinned")
    CompletableFuture<PolicyList> policies();

    /** Reports on the cell that holds this geohash. A cell is a place, so support may not see it. */
    @OpsEndpoint(at = "GET /v1/ops/cells/{cell}", role = OPERATOR, summary = "Give a cell's load, policy and forecast")
    CompletableFuture<CellReport> cell(@Param("cell") String geohash);

    @OpsEndpoint(at = "GET /v1/ops/events", role = SUPPORT, summary = "List events and the audit log")
    CompletableFuture<Events> events(
            TimeRange range,
            @Param(value = "user", about = "Only the audit log's entries about this user") @Nullable UserId user,
            @Param(value = "all", about = "Include the kinds incident and node-stalled") boolean everyKind);

    default CompletableFuture<Events> events(TimeRange range) {
        return events(range, null, true);
    }

    /** The audit log holds only a hash of each id, so the question is hashed too. */
    default CompletableFuture<Events> events(TimeRange range, UserId user) {
        return events(range, user, true).thenApply(found -> {
            if (found.ofOneUser() == null) {
                throw new Refusal(Refusal.Code.CONFLICT, "This node's version cannot search the audit log by user.");
            }
            return found;
        });
    }

    @OpsEndpoint(at = "GET /v1/ops/rates", role = SUPPORT, summary = "Give the fleet's past figures")
    CompletableFuture<Rates> rates(TimeRange range);

    RiderQueries riders();

    ZoneQueries zones();

    UserQueries users();

    MonitoringQueries monitoring();

    HeatQueries heat();
}
