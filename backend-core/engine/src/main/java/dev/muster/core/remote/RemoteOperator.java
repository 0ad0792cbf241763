package dev.muster.core.remote;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.ops.SweepRequest;
import dev.muster.core.ops.UserReport;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.text.Json;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Acts through a node's API, in the name that the token gives. Before each action it checks that the address is still the same deployment's. */
record RemoteOperator(ApiClient api, Inspector inspector, String reason) implements Operator {
    @Override
    public SweepRun sweep(SweepPlan plan, boolean apply) {
        return new RemoteSweep(
                api, plan, apply, send("POST", RemoteInspector.OPS + "sweeps?", SweepRequest.of(plan, apply, true)));
    }

    @Override
    public CompletableFuture<Void> changeSweep(String sweep, SweepChange change) {
        return send("PATCH", RemoteInspector.OPS + "sweeps/" + ApiClient.encode(sweep) + "?", change)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<UserReport> repair(UserId user) {
        return post(RemoteInspector.path(user) + "/repair", null, UserReport.class);
    }

    @Override
    public CompletableFuture<UserReport> disconnect(UserId user, DeviceId device) {
        return post(
                RemoteInspector.path(user) + "/devices/" + ApiClient.encode(device) + "/disconnect",
                null,
                UserReport.class);
    }

    @Override
    public CompletableFuture<Void> withdrawTokens(UserId user) {
        return send("POST", RemoteInspector.path(user) + "/withdraw-tokens?", null)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<ErasureReceipt> erase(UserId user) {
        return post(RemoteInspector.path(user) + "/erase", Map.of("confirm", user), ErasureReceipt.class);
    }

    @Override
    public CompletableFuture<Void> drain(String node, boolean evenIfLast) {
        return send(
                        "POST",
                        RemoteInspector.OPS + "nodes/" + ApiClient.encode(node) + "/drain?evenIfLast=" + evenIfLast
                                + "&",
                        null)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> pin(String geohash, PinRequest order) {
        return send("PUT", RemoteInspector.cellPath(geohash) + "/pin?", order).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> unpin(String geohash) {
        return send("DELETE", RemoteInspector.cellPath(geohash) + "/pin?", null).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> saveForecast(String geohash, Forecast.Crowd crowd) {
        return send("PUT", RemoteInspector.cellPath(geohash) + "/forecast?", crowd)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> note(String what) {
        return send("POST", RemoteInspector.OPS + "audit?", Map.of("what", what))
                .thenRun(() -> {});
    }

    private <T> CompletableFuture<T> post(String path, @Nullable Object body, Class<T> answer) {
        return send("POST", path + "?", body).thenApply(text -> Json.read(text, answer));
    }

    private CompletableFuture<String> send(String method, String pathAndQuery, @Nullable Object body) {
        return inspector
                .deployment()
                .thenCompose(same -> api.send(method, pathAndQuery + "reason=" + ApiClient.encode(reason), body));
    }
}
