package dev.muster.core.api;

import dev.muster.core.gateway.Features;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every endpoint of the HTTP API. The server's routing, its access checks and the OpenAPI document all come from this
 * table.
 */
public final class EndpointTable {
    private EndpointTable() {}

    /** The whole API, with any endpoints that the caller adds. */
    public static List<Endpoint> all(ApiBackend node, String version, List<Endpoint> more) {
        List<Endpoint> described = new ArrayList<>(forApps(node));
        described.addAll(
                whenStarted(node, Stream.of(new OpsEndpoints(node.inspector(), node::operator, node.clock()).all())));
        described.addAll(more);
        return new MonitoringEndpoints(node::whyUnready, node.telemetry().prometheus(), version).after(described);
    }

    /** Those that an app and its backend call. */
    public static List<Endpoint> forApps(ApiBackend node) {
        Features features = node.features();
        return whenStarted(
                node,
                Stream.of(
                        new UserEndpoints(features.people(), features.blocks(), features.presence(), node.clock())
                                .all(),
                        new NearbyEndpoints(features.nearby()).all(),
                        new RiderEndpoints(features.riders()).all(),
                        new ThreadEndpoints(features.messaging()).all(),
                        new TrackEndpoints(features.riders().pings(), node.telemetry()).all()));
    }

    private static List<Endpoint> whenStarted(ApiBackend node, Stream<List<Endpoint>> groups) {
        return groups.flatMap(List::stream)
                .map(endpoint -> endpoint.whenStarted(node::hasStarted))
                .toList();
    }
}
