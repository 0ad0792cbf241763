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
import dev.muster.core.model.Worded;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.Range;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.Receipt;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.ShardsView;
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
public record OpsEndpoints(Inspector inspector, Function<Author, Operator> operators, Clock clock) {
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

    public List<Endpoint> all() {
        List<Endpoint> all = new ArrayList<>(List.of(
                Endpoint.of(
                        "GET /v1/ops/deployment",
                        Who.SUPPORT,
                        "Say which deployment this is",
                        DeploymentView.class,
                        call -> inspector.deployment()),
                Endpoint.of(
                        "GET /v1/ops/fleet",
                        Who.SUPPORT,
                        "List the nodes, and what they add up to",
                        FleetView.class,
                        this::fleet),
                Endpoint.of(
                        "GET /v1/ops/shards",
                        Who.SUPPORT,
                        "List the live store's servers",
                        ShardsView.class,
                        call -> inspector.shards()),
                Endpoint.of(
                                "GET /v1/ops/leases",
                                Who.SUPPORT,
                                "Page through devices and their leases",
                                LeasePage.class,
                                this::leases)
                        .asking(
                                Parameter.text("node", "Only this node's"),
                                Parameter.text("state", "Only those that are online, away or offline"),
                                Parameter.flag("expiring", "Only those whose heartbeat is late"),
                                Parameter.whole("size", "The most to give"),
                                Parameter.CURSOR),
                Endpoint.of(
                                "GET /v1/ops/events",
                                Who.SUPPORT,
                                "List events and the audit log",
                                Events.class,
                                this::events)
                        .asking(Parameter.FROM, Parameter.TO),
                Endpoint.of(
                                "GET /v1/ops/rates",
                                Who.SUPPORT,
                                "Give the fleet's past figures",
                                Rates.class,
                                call -> inspector.rates(range(call)))
                        .asking(Parameter.FROM, Parameter.TO),
                Endpoint.of(
                                "POST /v1/ops/audit",
                                Who.SUPPORT,
                                "Write a note in the audit log",
                                call -> operator(call)
                                        .note(call.body(Note.class).what()))
                        .taking(Note.class),
                Endpoint.of(
                        "GET /v1/ops/users/{id}",
                        Who.SUPPORT,
                        "Say why a user shows as they do",
                        UserReport.class,
                        call -> inspector.user(call.user())),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/seen-by/{other}",
                        Who.SUPPORT,
                        "Say how another user sees them, and why",
                        SeenBy.class,
                        call -> inspector.seenBy(call.user(), new UserId(call.path("other")))),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/threads",
                        Who.SUPPORT,
                        "List a user's threads, without their text",
                        UserThreads.class,
                        call -> inspector.threads(call.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/repair",
                        Who.SUPPORT,
                        "Repair one user",
                        UserReport.class,
                        call -> operator(call).repair(call.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/devices/{device}/disconnect",
                        Who.SUPPORT,
                        "Disconnect a device",
                        UserReport.class,
                        call -> operator(call).disconnect(call.user(), new DeviceId(call.path("device")))),
                Endpoint.of(
                        "GET /v1/ops/users/{id}/inventory",
                        Who.OPERATOR,
                        "Count what each store holds of a user",
                        Inventory.class,
                        call -> inspector.inventory(call.user())),
                Endpoint.of(
                        "POST /v1/ops/users/{id}/withdraw-tokens",
                        Who.OPERATOR,
                        "Withdraw every token issued to a user until now",
                        call -> operator(call).withdrawTokens(call.user())),
                Endpoint.of("POST /v1/ops/users/{id}/erase", Who.OPERATOR, "Erase a user", Receipt.class, this::erase)
                        .taking(Confirmation.class),
                Endpoint.of(
                                "POST /v1/ops/nodes/{name}/drain",
                                Who.OPERATOR,
                                "Ask a node to drain",
                                call -> operator(call)
                                        .drain(
                                                call.path("name"),
                                                "true".equals(call.query().get("evenIfLast"))))
                        .asking(Parameter.flag("evenIfLast", "Go on even if no other node can take its clients"))));
        all.addAll(new SweepEndpoints(inspector, this::operator).all());
        all.addAll(new CellEndpoints(inspector, this::operator).all());
        all.addAll(new RiderOpsEndpoints(inspector.riders()).all());
        return all;
    }

    private Operator operator(Call call) {
        return operators.apply(author(call));
    }

    static Author author(Call call) {
        return new Author(call.staff().name(), call.query().getOrDefault("reason", ""));
    }

    /** A cell is a place, so support gets none; and a cell with a handful of users would point at them, so nobody gets those. */
    private CompletableFuture<FleetView> fleet(Call call) {
        return inspector
                .fleet()
                .thenApply(fleet -> fleet.withHeatmap(
                        call.staff().role() == Role.OPERATOR ? Heatmap::withoutSmallCells : any -> Heatmap.WITHHELD));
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

    private CompletableFuture<Receipt> erase(Call call) {
        if (!call.body(Confirmation.class).confirm().equals(call.user())) {
            throw Refusal.badInput("confirm must be the user's id.");
        }
        return operator(call).erase(call.user());
    }

    private Range range(Call call) {
        Instant to = call.time("to", clock.now());
        return new Range(call.time("from", to.minus(ofDays(1))), to);
    }

    private CompletableFuture<Events> events(Call call) {
        return inspector
                .events(range(call))
                .thenApply(all -> call.staff().role() == Role.OPERATOR
                        ? all
                        : new Events(
                                all.events().stream().map(Event::withoutCells).toList()));
    }
}
