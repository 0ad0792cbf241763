package dev.muster.core.api;

import static java.time.Duration.ofDays;

import dev.muster.core.archive.Event;
import dev.muster.core.auth.Role;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Operations over HTTP, for those who have a role token and no database credentials. Every write takes {@code ?reason=} for the audit log. */
record OpsEndpoints(Inspector inspector, Function<Author, Operator> operators, Clock clock) {
    private static final String DEFAULT_PAGE_SIZE = "100";

    @SchemaName("Confirmation")
    record Confirmation(UserId confirm) {
        Confirmation {
            Json.required(confirm, "confirm");
        }
    }

    @SchemaName("Note")
    record Note(String what) {
        Note {
            Json.required(what, "what");
        }
    }

    List<Endpoint> all() {
        List<Endpoint> all = new ArrayList<>(List.of(
                Endpoint.of(
                        "GET /v1/ops/deployment",
                        Access.SUPPORT,
                        "Say which deployment this is",
                        DeploymentView.class,
                        request -> inspector.deployment()),
                Endpoint.of(
                        "GET /v1/ops/fleet",
                        Access.SUPPORT,
                        "List the nodes, and what they add up to",
                        FleetView.class,
                        this::fleet),
                Endpoint.of(
                        "GET /v1/ops/shards",
                        Access.SUPPORT,
                        "List the live store's servers",
                        ShardsView.class,
                        request -> inspector.shards()),
                Endpoint.of(
                                "GET /v1/ops/leases",
                                Access.SUPPORT,
                                "Page through devices and their leases",
                                LeasePage.class,
                                this::leases)
                        .withQuery(
                                Parameter.text("node", "Only this node's"),
                                Parameter.text("state", "Only those that are online, away or offline"),
                                Parameter.flag("expiring", "Only those whose heartbeat is late"),
                                Parameter.whole("size", "The most to give"),
                                Parameter.CURSOR),
                Endpoint.of(
                                "GET /v1/ops/events",
                                Access.SUPPORT,
                                "List events and the audit log",
                                Events.class,
                                this::events)
                        .withQuery(Parameter.FROM, Parameter.TO),
                Endpoint.of(
                                "GET /v1/ops/rates",
                                Access.SUPPORT,
                                "Give the fleet's past figures",
                                Rates.class,
                                request -> inspector.rates(range(request)))
                        .withQuery(Parameter.FROM, Parameter.TO),
                Endpoint.of(
                                "POST /v1/ops/audit",
                                Access.SUPPORT,
                                "Write a note in the audit log",
                                request -> operator(request)
                                        .note(request.body(Note.class).what()))
                        .withBody(Note.class),
                Endpoint.of(
                        "GET /v1/ops/users/{id}",
                        Access.SUPPORT,
                        "Say why a user shows as they do",
                        UserReport.class,
                        request -> inspector.user(request.user())),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/seen-by/{other}",
                        Access.SUPPORT,
                        "Say how another user sees them, and why",
                        SeenBy.class,
                        request -> inspector.seenBy(request.user(), new UserId(request.path("other")))),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/threads",
                        Access.SUPPORT,
                        "List a user's threads, without their text",
                        UserThreads.class,
                        request -> inspector.threads(request.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/repair",
                        Access.SUPPORT,
                        "Repair one user",
                        UserReport.class,
                        request -> operator(request).repair(request.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/devices/{device}/disconnect",
                        Access.SUPPORT,
                        "Disconnect a device",
                        UserReport.class,
                        request -> operator(request).disconnect(request.user(), new DeviceId(request.path("device")))),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/inventory",
                        Access.OPERATOR,
                        "Count what each store holds of a user",
                        Inventory.class,
                        request -> inspector.inventory(request.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/withdraw-tokens",
                        Access.OPERATOR,
                        "Withdraw every token issued to a user until now",
                        request -> operator(request).withdrawTokens(request.user())),
                Endpoint.of(
                                "POST /v1/ops/users/{id}/erase",
                                Access.OPERATOR,
                                "Erase a user",
                                ErasureReceipt.class,
                                this::erase)
                        .withBody(Confirmation.class),
                Endpoint.of(
                                "POST /v1/ops/nodes/{name}/drain",
                                Access.OPERATOR,
                                "Ask a node to drain",
                                request -> operator(request)
                                        .drain(
                                                request.path("name"),
                                                "true".equals(request.query().get("evenIfLast"))))
                        .withQuery(Parameter.flag("evenIfLast", "Go on even if no other node can take its clients"))));
        all.addAll(new SweepEndpoints(inspector, this::operator).all());
        all.addAll(new CellEndpoints(inspector, this::operator).all());
        all.addAll(new RiderOpsEndpoints(inspector.riders()).all());
        return all;
    }

    private Operator operator(ApiRequest request) {
        return operators.apply(author(request));
    }

    static Author author(ApiRequest request) {
        return new Author(request.staff().name(), request.query().getOrDefault("reason", ""));
    }

    /** A cell is a place, so support gets none; and a cell with a handful of users would point at them, so nobody gets those. */
    private CompletableFuture<FleetView> fleet(ApiRequest request) {
        return inspector
                .fleet()
                .thenApply(fleet -> fleet.withHeatmap(
                        request.staff().role() == Role.OPERATOR
                                ? Heatmap::withoutSmallCells
                                : any -> Heatmap.WITHHELD));
    }

    private CompletableFuture<LeasePage> leases(ApiRequest request) {
        Map<String, String> query = request.query();
        String size = query.getOrDefault("size", DEFAULT_PAGE_SIZE);
        State state = query.containsKey("state")
                ? WireEnum.parse(State.class, query.get("state"))
                        .orElseThrow(() -> Refusal.badInput("state must be one of online, away, offline."))
                : null;
        return inspector.leases(new LeaseQuery(
                query.get("node"),
                state,
                "true".equals(query.get("expiring")),
                query.get("cursor"),
                size.matches("\\d{1,9}") ? Integer.parseInt(size) : 0));
    }

    private CompletableFuture<ErasureReceipt> erase(ApiRequest request) {
        if (!request.body(Confirmation.class).confirm().equals(request.user())) {
            throw Refusal.badInput("confirm must be the user's id.");
        }
        return operator(request).erase(request.user());
    }

    private TimeRange range(ApiRequest request) {
        Instant to = request.time("to", clock.now());
        return new TimeRange(request.time("from", to.minus(ofDays(1))), to);
    }

    private CompletableFuture<Events> events(ApiRequest request) {
        return inspector
                .events(range(request))
                .thenApply(all -> request.staff().role() == Role.OPERATOR
                        ? all
                        : new Events(
                                all.events().stream().map(Event::withoutCells).toList()));
    }
}
