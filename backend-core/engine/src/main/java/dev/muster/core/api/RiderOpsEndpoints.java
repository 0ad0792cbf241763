package dev.muster.core.api;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderQueries;
import java.util.List;
import java.util.Optional;

/** Riders for operations. Support may see who is online and for how long, but not where. */
record RiderOpsEndpoints(RiderQueries queries) {
    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/ops/riders",
                        Access.SUPPORT,
                        "Count the online riders, and list those who pinged last",
                        RiderQueries.OnlineRiders.class,
                        request -> queries.online()),
                Endpoint.of(
                                "GET /v1/ops/riders/{id}/active-time",
                                Access.SUPPORT,
                                "Give a rider's saved active time",
                                RiderQueries.Timesheet.class,
                                request -> queries.timesheet(request.user(), request.date("from"), request.date("to")))
                        .withQuery(Parameter.FIRST_DAY, Parameter.LAST_DAY),
                Endpoint.of(
                                "GET /v1/ops/active-time",
                                Access.SUPPORT,
                                "Page through every rider's saved active time",
                                RiderQueries.Timesheet.class,
                                request -> queries.timesheets(
                                        request.date("from"),
                                        request.date("to"),
                                        Optional.ofNullable(request.query().get("after"))
                                                .map(UserId::new)
                                                .orElse(null)))
                        .withQuery(
                                Parameter.FIRST_DAY,
                                Parameter.LAST_DAY,
                                Parameter.text("after", "The next of the page before")),
                Endpoint.of(
                                "GET /v1/ops/nearest",
                                Access.OPERATOR,
                                "Find the riders nearest to a point",
                                RiderQueries.NearRiders.class,
                                request -> queries.nearest(request.position()))
                        .withQuery(Parameter.LATITUDE, Parameter.LONGITUDE),
                Endpoint.of(
                                "GET /v1/ops/hexagons",
                                Access.OPERATOR,
                                "Count the online riders by H3 cell",
                                RiderQueries.Hexagons.class,
                                request -> queries.hexagons(
                                        request.number("resolution", RiderQueries.FINEST, RiderQueries.FINEST)))
                        .withQuery(Parameter.whole("resolution", "Of H3, from 1 to 7")));
    }
}
