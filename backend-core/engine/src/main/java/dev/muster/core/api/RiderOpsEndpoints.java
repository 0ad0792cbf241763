package dev.muster.core.api;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderDesk;
import java.util.List;
import java.util.Optional;

/** Riders for operations. Support may see who is online and for how long, but not where. */
record RiderOpsEndpoints(RiderDesk desk) {
    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/ops/riders",
                        Who.SUPPORT,
                        "Count the online riders, and list those who pinged last",
                        RiderDesk.Online.class,
                        call -> desk.online()),
                Endpoint.of(
                                "GET /v1/ops/riders/{id}/active-time",
                                Who.SUPPORT,
                                "Give a rider's saved active time",
                                RiderDesk.Timesheet.class,
                                call -> desk.timesheet(call.user(), call.date("from"), call.date("to")))
                        .asking(Parameter.FIRST_DAY, Parameter.LAST_DAY),
                Endpoint.of(
                                "GET /v1/ops/active-time",
                                Who.SUPPORT,
                                "Page through every rider's saved active time",
                                RiderDesk.Timesheet.class,
                                call -> desk.timesheets(
                                        call.date("from"),
                                        call.date("to"),
                                        Optional.ofNullable(call.query().get("after"))
                                                .map(UserId::new)
                                                .orElse(null)))
                        .asking(
                                Parameter.FIRST_DAY,
                                Parameter.LAST_DAY,
                                Parameter.text("after", "The next of the page before")),
                Endpoint.of(
                                "GET /v1/ops/nearest",
                                Who.OPERATOR,
                                "Find the riders nearest to a point",
                                RiderDesk.Closest.class,
                                call -> desk.nearest(call.position()))
                        .asking(Parameter.LATITUDE, Parameter.LONGITUDE),
                Endpoint.of(
                                "GET /v1/ops/hexagons",
                                Who.OPERATOR,
                                "Count the online riders by H3 cell",
                                RiderDesk.Hexagons.class,
                                call -> desk.hexagons(call.number("resolution", RiderDesk.FINEST, RiderDesk.FINEST)))
                        .asking(Parameter.whole("resolution", "Of H3, from 1 to 7")));
    }
}
