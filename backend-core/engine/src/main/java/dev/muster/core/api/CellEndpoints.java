package dev.muster.core.api;

import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinOrder;
import dev.muster.core.ops.PolicyList;
import java.util.List;
import java.util.function.Function;

/** Cells and their policies over HTTP. A cell is a place, so all of it is for operators alone. */
record CellEndpoints(Inspector inspector, Function<Call, Operator> operators) {
    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/ops/cells",
                        Who.OPERATOR,
                        "List the cells that are hot or pinned",
                        PolicyList.class,
                        call -> inspector.policies()),
                Endpoint.of(
                        "GET /v1/ops/cells/{cell}",
                        Who.OPERATOR,
                        "Give a cell's load, policy and forecast",
                        CellReport.class,
                        call -> inspector.cell(call.path("cell"))),
                Endpoint.of(
                                "PUT /v1/ops/cells/{cell}/pin",
                                Who.OPERATOR,
                                "Pin a cell's policy for a time",
                                call -> operators.apply(call).pin(call.path("cell"), call.body(PinOrder.class)))
                        .taking(PinOrder.class),
                Endpoint.of(
                        "DELETE /v1/ops/cells/{cell}/pin",
                        Who.OPERATOR,
                        "Give a cell's policy back to the nodes",
                        call -> operators.apply(call).unpin(call.path("cell"))),
                Endpoint.of(
                                "PUT /v1/ops/cells/{cell}/forecast",
                                Who.OPERATOR,
                                "Save a forecast, to compare with what happens",
                                call -> operators
                                        .apply(call)
                                        .saveForecast(call.path("cell"), call.body(Forecast.Crowd.class)))
                        .taking(Forecast.Crowd.class));
    }
}
