package dev.muster.core.api;

import dev.muster.core.erasure.Fences;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.LocationHistory;
import dev.muster.core.nearby.LocationRequest;
import dev.muster.core.nearby.Near;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.SharingRequest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What an app and its backend call for nearby friends. */
public record NearbyEndpoints(Nearby nearby, Fences fences) {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    @SchemaName("NearbyFriends")
    record NearbyFriends(List<Near> friends) {}

    @SchemaName("Advice")
    record Advice(long nextMs) {}

    /** {@code history} is whether positions will be kept, which the deployment too must allow. */
    @SchemaName("Shared")
    record Shared(boolean enabled, Precision precision, Instant until, boolean history) {}

    public List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                                "PUT /v1/users/{id}/sharing",
                                Who.SELF_OR_SERVICE,
                                "Replace the sharing rules",
                                Shared.class,
                                this::share)
                        .taking(SharingRequest.class),
                Endpoint.of(
                                "POST /v1/users/{id}/location",
                                Who.SELF_OR_SERVICE,
                                "Report a position",
                                Advice.class,
                                this::locate)
                        .taking(LocationRequest.class),
                Endpoint.of(
                        "GET /v1/users/{id}/nearby",
                        Who.SELF_OR_SERVICE,
                        "List nearby friends, nearest first",
                        NearbyFriends.class,
                        call -> nearby.lookout().nearby(call.user()).thenApply(NearbyFriends::new)),
                Endpoint.of(
                                "GET /v1/users/{id}/history",
                                Who.SELF_OR_SERVICE,
                                "Page through past positions, oldest first",
                                LocationHistory.Trail.class,
                                this::history)
                        .asking(Parameter.FROM, Parameter.TO, Parameter.LIMIT),
                Endpoint.of(
                        "DELETE /v1/users/{id}/history",
                        Who.SELF_OR_SERVICE,
                        "Delete every past position",
                        call -> nearby.history().delete(call.user())));
    }

    private CompletableFuture<Shared> share(Call call) {
        return fences.guard(
                        List.of(call.user()),
                        () -> nearby.locations().share(call.user(), call.body(SharingRequest.class)))
                .thenApply(rules -> new Shared(
                        rules.enabled(),
                        rules.precision(),
                        rules.until(),
                        rules.history() && nearby.history().isAllowed()));
    }

    private CompletableFuture<Advice> locate(Call call) {
        return nearby.fixes()
                .locate(call.user(), call.body(LocationRequest.class))
                .thenApply(wait -> new Advice(wait.toMillis()));
    }

    private CompletableFuture<LocationHistory.Trail> history(Call call) {
        return nearby.history()
                .read(
                        call.user(),
                        call.time("from", Instant.EPOCH),
                        call.time("to", END_OF_TIME),
                        call.number("limit", LocationHistory.LONGEST_PAGE, LocationHistory.LONGEST_PAGE));
    }
}
