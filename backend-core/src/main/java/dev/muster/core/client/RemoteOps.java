package dev.muster.core.client;

import dev.muster.core.model.Json;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.SweepOrder;
import dev.muster.core.ops.SweepPlan;
import dev.muster.core.ops.SweepRun;
import dev.muster.core.ops.UserReport;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Operations through a node's API. What the token's role does not allow, the node refuses. */
public record RemoteOps(ApiClient api) implements Inspector, Operator {
    private static final String OPS = "/v1/ops/";

    @Override
    public CompletableFuture<DeploymentView> deployment() {
        return api.get(OPS + "deployment", DeploymentView.class);
    }

    @Override
    public CompletableFuture<FleetView> fleet() {
        return api.get(OPS + "fleet", FleetView.class);
    }

    @Override
    public CompletableFuture<ShardsView> shards() {
        return api.get(OPS + "shards", ShardsView.class);
    }

    @Override
    public CompletableFuture<UserReport> user(UserId user) {
        return api.get(OPS + "users/" + ApiClient.encode(user), UserReport.class);
    }

    @Override
    public CompletableFuture<LeasePage> leases(LeaseQuery query) {
        String filters = parameter("node", query.node())
                + parameter(
                        "state", query.state() == null ? null : query.state().word())
                + parameter("cursor", query.cursor());
        return api.get(
                OPS + "leases?size=" + query.size() + "&expiring=" + query.expiring() + filters, LeasePage.class);
    }

    @Override
    public SweepRun dryRun(SweepPlan plan) {
        return new RemoteSweep(api, new SweepOrder(false, plan.segments(), plan.intensity()));
    }

    @Override
    public SweepRun sweep(SweepPlan plan) {
        return new RemoteSweep(api, new SweepOrder(true, plan.segments(), plan.intensity()));
    }

    @Override
    public CompletableFuture<UserReport> repair(UserId user) {
        return api.send("POST", OPS + "users/" + ApiClient.encode(user) + "/repair", null)
                .thenApply(text -> Json.read(text, UserReport.class));
    }

    @Override
    public CompletableFuture<Void> drain(String node, boolean evenIfLast) {
        return api.send("POST", OPS + "nodes/" + ApiClient.encode(node) + "/drain?evenIfLast=" + evenIfLast, null)
                .thenRun(() -> {});
    }

    private static String parameter(String name, @Nullable String value) {
        return value == null ? "" : "&" + name + "=" + ApiClient.encode(value);
    }
}
