package dev.muster.core.remote;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.SweepRequest;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Looks through a node's API. What the token's role does not allow, the node refuses. */
public final class RemoteInspector implements Inspector {
    static final String OPS = "/v1/ops/";

    private final ApiClient api;
    /** The deployment that was first found at this address. */
    private final AtomicReference<@Nullable DeploymentView> known = new AtomicReference<>();

    public RemoteInspector(ApiClient api) {
        this.api = api;
    }

    public Operator operator(String reason) {
        return new RemoteOperator(api, this, reason);
    }

    @Override
    public CompletableFuture<DeploymentView> deployment() {
        return api.get(OPS + "deployment", DeploymentView.class).thenApply(found -> {
            DeploymentView expected = requireNonNullElse(known.compareAndExchange(null, found), found);
            return expected.stamp()
                    .checkSame("this attachment", found.stamp(), api.base().toString(), found);
        });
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
        return api.get(path(user), UserReport.class);
    }

    @Override
    public CompletableFuture<SeenBy> seenBy(UserId user, UserId viewer) {
        return api.get(path(user) + "/seen-by/" + ApiClient.encode(viewer), SeenBy.class);
    }

    @Override
    public CompletableFuture<Inventory> inventory(UserId user) {
        return api.get(path(user) + "/inventory", Inventory.class);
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
    public CompletableFuture<UserThreads> threads(UserId user) {
        return api.get(path(user) + "/threads", UserThreads.class);
    }

    @Override
    public RiderQueries riders() {
        return new RemoteRiderQueries(api);
    }

    @Override
    public CompletableFuture<PolicyList> policies() {
        return api.get(OPS + "cells", PolicyList.class);
    }

    @Override
    public CompletableFuture<CellReport> cell(String geohash) {
        return api.get(cellPath(geohash), CellReport.class);
    }

    @Override
    public CompletableFuture<Events> events(TimeRange range) {
        return api.get(OPS + "events" + query(range), Events.class);
    }

    @Override
    public CompletableFuture<Rates> rates(TimeRange range) {
        return api.get(OPS + "rates" + query(range), Rates.class);
    }

    @Override
    public CompletableFuture<List<SweepReport>> sweeps() {
        return api.get(OPS + "sweeps", SweepRequest.Listing.class).thenApply(SweepRequest.Listing::sweeps);
    }

    @Override
    public SweepRun dryRun(SweepPlan plan, Author by) {
        String path = OPS + "sweeps?reason=" + ApiClient.encode(by.reason());
        return new RemoteSweep(api, plan, false, api.send("POST", path, SweepRequest.of(plan, false, false)));
    }

    @Override
    public OptionalLong requestsSent() {
        return OptionalLong.of(api.requestsSent());
    }

    static String path(UserId user) {
        return OPS + "users/" + ApiClient.encode(user);
    }

    static String cellPath(String geohash) {
        return OPS + "cells/" + ApiClient.encode(geohash);
    }

    private static String query(TimeRange range) {
        return "?from=" + range.from() + "&to=" + range.to();
    }

    static String parameter(String name, @Nullable Object value) {
        return value == null ? "" : "&" + name + "=" + ApiClient.encode(value);
    }
}
