package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.Riders;
import dev.muster.core.riders.Tags;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints with which the dispatch backend keeps its zones. */
record ZoneEndpoints(Riders riders) {
    @SchemaName("ZoneList")
    record ZoneList(List<ZoneName> zones) {}

    @SchemaName("RiderInZone")
    record RiderInZone(
            UserId rider,
            RiderStatus status,
            double latitude,
            double longitude,
            Instant lastPingAt,
            Instant positionAt,
            @Nullable Double accuracy) {
        static RiderInZone of(Ping ping) {
            Position position = requireNonNull(ping.location()).position();
            return new RiderInZone(
                    ping.rider(),
                    ping.status(),
                    position.latitude(),
                    position.longitude(),
                    ping.at(),
                    requireNonNull(ping.positionAt()),
                    ping.accuracy());
        }
    }

    @SchemaName("RidersInZone")
    record RidersInZone(List<RiderInZone> riders) {}

    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "GET /v1/zones",
                        Access.SERVICE,
                        "List the zones",
                        ZoneList.class,
                        request -> riders.zones().names().thenApply(ZoneList::new)),
                Endpoint.of(
                                "PUT /v1/zones/{zone}",
                                Access.SERVICE,
                                "Create or replace a zone, from a GeoJSON Polygon or MultiPolygon",
                                request -> riders.putZone(zone(request), request.body(JsonNode.class)))
                        .withBody(JsonNode.class),
                Endpoint.of(
                        "GET /v1/zones/{zone}",
                        Access.SERVICE,
                        "Read a zone's GeoJSON",
                        JsonNode.class,
                        request -> riders.zones().geoJson(zone(request))),
                Endpoint.of(
                        "DELETE /v1/zones/{zone}",
                        Access.SERVICE,
                        "Delete a zone",
                        request -> riders.zones().delete(zone(request))),
                Endpoint.of(
                                "GET /v1/zones/{zone}/riders",
                                Access.SERVICE,
                                "List the online riders in a zone",
                                RidersInZone.class,
                                request -> riders.inZone(
                                                zone(request),
                                                Tags.parse(request.query().get("tags")))
                                        .thenApply(pings -> new RidersInZone(pings.stream()
                                                .map(RiderInZone::of)
                                                .toList())))
                        .withQuery(Parameter.TAGS));
    }

    private static ZoneName zone(ApiRequest request) {
        return new ZoneName(request.path("zone"));
    }
}
