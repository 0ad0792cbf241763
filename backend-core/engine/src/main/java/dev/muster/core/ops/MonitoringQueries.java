package dev.muster.core.ops;

import dev.muster.core.auth.Role;
import java.util.concurrent.CompletableFuture;

/** How the deployment is doing and has done, and who is behind the figures. No query's cost grows with the number of users. */
public interface MonitoringQueries {
    /** Succeeds even when the live store is down, and then says so. */
    @OpsEndpoint(at = "GET /v1/ops/health", role = Role.SUPPORT, summary = "Say how the deployment is doing, and why")
    CompletableFuture<Health> health();

    @OpsEndpoint(at = "GET /v1/ops/incidents", role = Role.SUPPORT, summary = "List the incidents that overlap a range")
    CompletableFuture<Incident.Listing> incidents(TimeRange range);

    @OpsEndpoint(at = "GET /v1/ops/top", role = Role.SUPPORT, summary = "List the busiest users, and the clients")
    CompletableFuture<TopLists> top();

    @OpsEndpoint(
            at = "GET /v1/ops/history",
            role = Role.SUPPORT,
            summary = "Give past figures, whole or by node, shard or client")
    CompletableFuture<History> history(TimeRange range, HistoryQuery query);

    /** This samples a few hundred keys, so call it on request, and not on each refresh of a screen. */
    @OpsEndpoint(
            at = "GET /v1/ops/shards/{address}/keys",
            role = Role.SUPPORT,
            summary = "Estimate a Redis server's memory by family of keys")
    CompletableFuture<KeyFamilies> keyFamilies(@Param("address") String address);
}
