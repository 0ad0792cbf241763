package dev.muster.core.api;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.riders.ActiveTime;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.PingHandler;
import dev.muster.core.riders.PingRequest;
import dev.muster.core.riders.Rider;
import dev.muster.core.riders.RiderSettings;
import dev.muster.core.riders.Riders;
import dev.muster.core.riders.Shifts;
import dev.muster.core.riders.Tags;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The endpoints that a rider's own app and the dispatch backend call. */
record RiderEndpoints(Riders riders) {
    @SchemaName("TagsRequest")
    record TagsRequest(List<String> tags) {}

    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                                "PATCH /v1/riders/{id}",
                                Access.SELF_OR_SERVICE,
                                "Ping for a rider",
                                PingHandler.PingResult.class,
                                request -> riders.pings().ping(request.user(), request.body(PingRequest.class)))
                        .withBody(PingRequest.class),
                Endpoint.of(
                        "GET /v1/riders/{id}",
                        Access.SELF_OR_SERVICE,
                        "Read a rider",
                        Rider.class,
                        request -> riders.read(request.user())),
                Endpoint.of(
                                "GET /v1/riders/{id}/active-time",
                                Access.SELF_OR_SERVICE,
                                "Give a rider's active time by day",
                                ActiveTime.class,
                                request -> riders.activeTime(request.user(), request.date("from"), request.date("to")))
                        .withQuery(Parameter.FIRST_DAY, Parameter.LAST_DAY),
                Endpoint.of(
                                "GET /v1/riders/{id}/shifts",
                                Access.SELF_OR_SERVICE,
                                "Give a rider's active time as shifts",
                                Shifts.class,
                                request -> riders.shifts(request.user(), request.date("from"), request.date("to")))
                        .withQuery(Parameter.FIRST_DAY, Parameter.LAST_DAY),
                Endpoint.of(
                                "PUT /v1/riders/{id}/tags",
                                Access.SERVICE,
                                "Replace a rider's tags",
                                request -> riders.setTags(
                                        request.user(),
                                        new Tags(request.body(TagsRequest.class).tags())))
                        .withBody(TagsRequest.class),
                Endpoint.of(
                                "GET /v1/dispatch/nearest",
                                Access.SERVICE,
                                "Find the nearest free riders",
                                NearestSearch.Result.class,
                                this::nearest)
                        .withQuery(
                                Parameter.LATITUDE,
                                Parameter.LONGITUDE,
                                Parameter.LIMIT,
                                Parameter.decimal("radius", "In metres"),
                                Parameter.TAGS,
                                Parameter.text("zone", RiderQueries.ZONE),
                                Parameter.flag("partial", "Pass over the riders whose shard is down")));
    }

    private CompletableFuture<NearestSearch.Result> nearest(ApiRequest request) {
        RiderSettings limits = riders.settings();
        double radius = request.query().containsKey("radius")
                ? request.decimal("radius")
                : Math.min(NearestSearch.USUAL_METERS, limits.nearestMeters());
        if (radius <= 0) {
            throw Refusal.badInput("radius must be more than 0 metres.");
        }
        String zone = request.query().getOrDefault("zone", "");
        return riders.nearest(
                request.position(),
                request.number("limit", Math.min(NearestSearch.USUAL_LIMIT, limits.nearest())),
                radius,
                Tags.parse(request.query().get("tags")),
                zone.isEmpty() ? null : new ZoneName(zone),
                request.flag("partial"));
    }
}
