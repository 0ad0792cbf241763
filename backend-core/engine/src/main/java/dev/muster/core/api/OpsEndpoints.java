package dev.muster.core.api;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.MonitoringQueries;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.ops.SweepApi;
import dev.muster.core.ops.UserQueries;
import dev.muster.core.ops.ZoneQueries;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Operations over HTTP, for those who have a role token and no database credentials. The endpoints are declared on the
 * interfaces in {@code ops}, and this gives each interface the object that serves it.
 */
record OpsEndpoints(Inspector inspector, Function<Author, Operator> operators, Clock clock) {
    List<Endpoint> all() {
        NodeSweeps sweeps = new NodeSweeps(inspector, operators);
        return Stream.of(
                        serve(Inspector.class, request -> inspector),
                        serve(RiderQueries.class, request -> inspector.riders()),
                        serve(ZoneQueries.class, request -> inspector.zones()),
                        serve(UserQueries.class, request -> inspector.users()),
                        serve(MonitoringQueries.class, request -> inspector.monitoring()),
                        serve(HeatQueries.class, request -> inspector.heat()),
                        serve(Operator.class, request -> operators.apply(request.author())),
                        serve(SweepApi.class, sweeps::forCaller))
                .flatMap(endpoints -> endpoints)
                .sorted(Comparator.comparing(Endpoint::path).thenComparing(Endpoint::method))
                .toList();
    }

    private <T> Stream<Endpoint> serve(Class<T> declarations, Function<ApiRequest, T> target) {
        return OpsBinding.declaredBy(declarations).values().stream().map(call -> call.endpoint(target, clock));
    }
}
