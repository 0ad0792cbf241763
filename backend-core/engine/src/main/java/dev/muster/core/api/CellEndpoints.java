package dev.muster.core.api;

import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.ops.PolicyList;
import java.util.List;
import java.util.function.Function;

/** Cells and their policies over HTTP. A cell is a place, so all of it is for operators alone. */
record CellEndpoints(Inspector inspector, Function<ApiRequest, Operator> operators) {
    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/ops/cells",
                        Access.OPERATOR,
                        "List the cells that are hot or pinned",
                        PolicyList.class,
                        request -> inspector.policies()),
                Endpoint.of(
                        "GET /v1/ops/cells/{cell}",
                        Access.OPERATOR,
                        "Give a cell's load, policy and forecast",
                        CellReport.class,
                        request -> inspector.cell(request.path("cell"))),
                Endpoint.of(
                                "PUT /v1/ops/cells/{cell}/pin",
                                Access.OPERATOR,
                                "Pin a cell's policy for a time",
                                request -> operators
                                        .apply(request)
                                        .pin(request.path("cell"), request.body(PinRequest.class)))
                        .withBody(PinRequest.class),
                Endpoint.of(
                        "DELETE /v1/ops/cells/{cell}/pin",
                        Access.OPERATOR,
                        "Give a cell's policy back to the nodes",
                        request -> operators.apply(request).unpin(request.path("cell"))),
                Endpoint.of(
                                "PUT /v1/ops/cells/{cell}/forecast",
                                Access.OPERATOR,
                                "Save a forecast, to compare with what happens",
                                request -> operators
                                        .apply(request)
                                        .saveForecast(request.path("cell"), request.body(Forecast.Crowd.class)))
                        .withBody(Forecast.Crowd.class));
    }
}
