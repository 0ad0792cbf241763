package dev.muster.core.api;

import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.LocationHistory;
import dev.muster.core.nearby.LocationRequest;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.SharingRequest;
import dev.muster.core.nearby.VisibleFriend;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What an app and its backend call for nearby friends. */
record NearbyEndpoints(Nearby nearby) {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    /** {@code partial} is true if some friend could not be read, and otherwise null. */
    @SchemaName("NearbyFriends")
    record NearbyFriends(
            List<VisibleFriend> friends, @Nullable Boolean partial) {}

    @SchemaName(value = "LocationAdvice", alias = "Advice")
    record NextReport(long nextMs) {}

    /**
     * {@code history} says whether positions will really be kept: the user must ask, and the deployment must allow it.
     */
    @SchemaName(value = "SharingRules", alias = "Shared")
    record SharingView(boolean enabled, Precision precision, Instant until, boolean history) {}

    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                                "PUT /v1/users/{id}/sharing",
                                Access.SELF_OR_SERVICE,
                                "Replace the sharing rules",
                                SharingView.class,
                                this::share)
                        .withBody(SharingRequest.class),
                Endpoint.of(
                                "POST /v1/users/{id}/location",
                                Access.SELF_OR_SERVICE,
                                "Report a position",
                                NextReport.class,
                                this::locate)
                        .withBody(LocationRequest.class),
                Endpoint.of(
                                "GET /v1/users/{id}/nearby",
                                Access.SELF_OR_SERVICE,
                                "List nearby friends, nearest first",
                                NearbyFriends.class,
                                this::list)
                        .withQuery(Parameter.flag("partial", "Pass over the friends whose shard is down")),
                Endpoint.of(
                                "GET /v1/users/{id}/history",
                                Access.SELF_OR_SERVICE,
                                "Page through past positions, oldest first",
                                LocationHistory.Trail.class,
                                this::history)
                        .withQuery(Parameter.FROM, Parameter.TO, Parameter.LIMIT),
                Endpoint.of(
                        "DELETE /v1/users/{id}/history",
                        Access.SELF_OR_SERVICE,
                        "Delete every past position",
                        request -> nearby.history().delete(request.user())));
    }

    private CompletableFuture<NearbyFriends> list(ApiRequest request) {
        AtomicBoolean passedOver = new AtomicBoolean();
        return (request.flag("partial")
                        ? nearby.listInPart(request.user(), () -> passedOver.set(true))
                        : nearby.list(request.user()))
                .thenApply(friends -> new NearbyFriends(friends, passedOver.get() ? true : null));
    }

    private CompletableFuture<SharingView> share(ApiRequest request) {
        return nearby.share(request.user(), request.body(SharingRequest.class))
                .thenApply(rules -> new SharingView(
                        rules.enabled(),
                        rules.precision(),
                        rules.until(),
                        rules.history() && nearby.history().isAllowed()));
    }

    private CompletableFuture<NextReport> locate(ApiRequest request) {
        return nearby.locate(request.user(), request.body(LocationRequest.class))
                .thenApply(wait -> new NextReport(wait.toMillis()));
    }

    private CompletableFuture<LocationHistory.Trail> history(ApiRequest request) {
        return nearby.history()
                .read(
                        request.user(),
                        request.time("from", Instant.EPOCH),
                        request.time("to", END_OF_TIME),
                        request.number("limit", LocationHistory.LONGEST_PAGE, LocationHistory.LONGEST_PAGE));
    }
}
