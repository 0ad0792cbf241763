package dev.muster.core.api;

import dev.muster.core.model.Refusal;
import dev.muster.core.riders.ActiveTime;
import dev.muster.core.riders.Nearest;
import dev.muster.core.riders.PingRequest;
import dev.muster.core.riders.Pings;
import dev.muster.core.riders.Rider;
import dev.muster.core.riders.RiderSettings;
import dev.muster.core.riders.Riders;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a rider's own app and dispatch call. */
public record RiderEndpoints(Riders riders) {
    public List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                                "PATCH /v1/riders/{id}",
                                Who.SELF_OR_SERVICE,
                                "Ping for a rider",
                                Pings.Answer.class,
                                call -> riders.pings().ping(call.user(), call.body(PingRequest.class)))
                        .taking(PingRequest.class),
                Endpoint.of(
                        "GET /v1/riders/{id}",
                        Who.SELF_OR_SERVICE,
                        "Read a rider",
                        Rider.class,
                        call -> riders.pings().read(call.user())),
                Endpoint.of(
                                "GET /v1/riders/{id}/active-time",
                                Who.SELF_OR_SERVICE,
                                "Give a rider's active time by day",
                                ActiveTime.class,
                                call -> riders.activeTime(call.user(), call.date("from"), call.date("to")))
                        .asking(Parameter.FIRST_DAY, Parameter.LAST_DAY),
                Endpoint.of(
                                "GET /v1/dispatch/nearest",
                                Who.SERVICE,
                                "Find the nearest online riders",
                                Nearest.Riders.class,
                                this::nearest)
                        .asking(
                                Parameter.LATITUDE,
                                Parameter.LONGITUDE,
                                Parameter.LIMIT,
                                Parameter.decimal("radius", "In metres")));
    }

    private CompletableFuture<Nearest.Riders> nearest(Call call) {
        RiderSettings limits = riders.settings();
        double radius = call.query().containsKey("radius")
                ? call.decimal("radius")
                : Math.min(Nearest.USUAL_METERS, limits.nearestMeters());
        if (radius <= 0) {
            throw Refusal.badInput("radius must be more than 0 metres.");
        }
        return riders.nearest(
                call.position(), call.number("limit", Math.min(Nearest.USUAL_LIMIT, limits.nearest())), radius);
    }
}
