package dev.muster.core.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.Worded;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SweepOrder;
import dev.muster.core.ops.SweepRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Operations over HTTP, for those who have a role token and no database credentials. It belongs to the node's loop. */
public final class OpsEndpoints {
    private static final int MAX_RUNNING_SWEEPS = 2;
    private static final int MAX_KEPT_SWEEPS = 20;
    private static final String DEFAULT_PAGE_SIZE = "100";

    private final Inspector inspector;
    private final Operator operator;
    private final Map<String, SweepRun> sweeps = new LinkedHashMap<>();

    public OpsEndpoints(Inspector inspector, Operator operator) {
        this.inspector = inspector;
        this.operator = operator;
    }

    public List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/ops/deployment",
                        Who.SUPPORT,
                        "Say which deployment this is",
                        call -> inspector.deployment()),
                Endpoint.of("GET /v1/ops/fleet", Who.SUPPORT, "List the nodes, and what they add up to", this::fleet),
                Endpoint.of(
                        "GET /v1/ops/shards", Who.SUPPORT, "List the live store's servers", call -> inspector.shards()),
                Endpoint.of("GET /v1/ops/leases", Who.SUPPORT, "Page through devices and their leases", this::leases),
                Endpoint.of(
                        "GET /v1/ops/users/{id}",
                        Who.SUPPORT,
                        "Say why a user shows as they do",
                        call -> inspector.user(call.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/repair",
                        Who.SUPPORT,
                        "Repair one user",
                        call -> operator.repair(call.user())),
                Endpoint.of(
                        "POST /v1/ops/sweeps",
                        Who.SUPPORT,
                        "Start a sweep; only an operator may apply one",
                        this::startSweep),
                Endpoint.of(
                        "GET /v1/ops/sweeps/{run}",
                        Who.SUPPORT,
                        "See how far a sweep has come",
                        call -> sweep(call.path("run"))),
                Endpoint.of(
                        "PATCH /v1/ops/sweeps/{run}", Who.SUPPORT, "Pause, resume or abort a sweep", this::changeSweep),
                Endpoint.of("POST /v1/ops/nodes/{name}/drain", Who.OPERATOR, "Ask a node to drain", this::drain));
    }

    /** A cell with a handful of users would point at them, so only cells that may be drawn leave the node. */
    private CompletableFuture<FleetView> fleet(Call call) {
        return inspector.fleet().thenApply(fleet -> fleet.withHeatmap(Heatmap::withoutSmallCells));
    }

    private CompletableFuture<LeasePage> leases(Call call) {
        Map<String, String> query = call.query();
        String size = query.getOrDefault("size", DEFAULT_PAGE_SIZE);
        State state = query.containsKey("state")
                ? Worded.parse(State.class, query.get("state"))
                        .orElseThrow(() -> Refusal.badInput("state must be one of online, away, offline."))
                : null;
        return inspector.leases(new LeaseQuery(
                query.get("node"),
                state,
                "true".equals(query.get("expiring")),
                query.get("cursor"),
                size.matches("\\d{1,9}") ? Integer.parseInt(size) : 0));
    }

    private CompletableFuture<SweepOrder.Started> startSweep(Call call) {
        SweepOrder order = call.body(SweepOrder.class);
        checkRole(call, order.apply());
        if (sweeps.values().stream().filter(run -> !run.finished().isDone()).count() >= MAX_RUNNING_SWEEPS) {
            throw new Refusal(Refusal.Code.CONFLICT, "This node is running " + MAX_RUNNING_SWEEPS + " sweeps already.");
        }
        if (sweeps.size() >= MAX_KEPT_SWEEPS) {
            sweeps.values().stream()
                    .filter(run -> run.finished().isDone())
                    .findFirst()
                    .ifPresent(sweeps.values()::remove);
        }
        String id = UUID.randomUUID().toString();
        sweeps.put(id, order.apply() ? operator.sweep(order.plan()) : inspector.dryRun(order.plan()));
        return sweep(id);
    }

    private CompletableFuture<SweepOrder.Started> changeSweep(Call call) {
        SweepRun run = run(call.path("run"));
        checkRole(call, run.report().applied());
        switch (call.body(SweepOrder.Change.class).phase()) {
            case PAUSED -> run.pause();
            case RUNNING -> run.resume();
            case ABORTED -> run.abort();
            default -> throw Refusal.badInput("phase must be one of paused, running, aborted.");
        }
        return sweep(call.path("run"));
    }

    private CompletableFuture<Void> drain(Call call) {
        return operator.drain(call.path("name"), "true".equals(call.query().get("evenIfLast")));
    }

    private CompletableFuture<SweepOrder.Started> sweep(String id) {
        return completedFuture(new SweepOrder.Started(id, run(id).report()));
    }

    private SweepRun run(String id) {
        SweepRun run = sweeps.get(id);
        if (run == null) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "This node has no such sweep.");
        }
        return run;
    }

    private static void checkRole(Call call, boolean applies) {
        if (applies) {
            Who.OPERATOR.check(requireNonNull(call.caller()), null);
        }
    }
}
