package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.SchemaName;
import dev.muster.core.riders.PhoneReport;
import dev.muster.core.riders.PhoneReports;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where phone apps send their reports. One that can never be accepted is answered 200 too: only an outage is worth a retry. */
record TrackEndpoints(PhoneReports phones) {
    private static final Parameter[] OSMAND = {
        Parameter.decimal("lat", "The latitude"),
        Parameter.decimal("lon", "The longitude"),
        Parameter.text("timestamp", "Seconds or milliseconds since 1970, or ISO 8601"),
        Parameter.decimal("accuracy", "In metres")
    };

    @SchemaName(value = "TrackResult", alias = "Outcome")
    record TrackResult(boolean accepted) {}

    List<Endpoint> all() {
        Function<ApiRequest, CompletableFuture<TrackResult>> osmAnd =
                request -> track(request, OsmAndReports::read).thenApply(TrackResult::new);
        return List.of(
                Endpoint.of(
                                "POST /v1/track/owntracks",
                                Access.TRACKER,
                                "Take a fix from OwnTracks",
                                String[].class,
                                request ->
                                        track(request, OwnTracksReports::read).thenApply(either -> new String[0]))
                        .withBody(JsonNode.class),
                Endpoint.of("GET /v1/track/osmand", Access.TRACKER, "Take a fix from OsmAnd", TrackResult.class, osmAnd)
                        .withQuery(OSMAND),
                Endpoint.of(
                                "POST /v1/track/osmand",
                                Access.TRACKER,
                                "Take a fix from Traccar Client",
                                TrackResult.class,
                                osmAnd)
                        .withBody(JsonNode.class)
                        .withQuery(OSMAND));
    }

    private CompletableFuture<Boolean> track(ApiRequest request, Function<ApiRequest, List<Parsed>> format) {
        List<PhoneReport> reports = new ArrayList<>();
        List<DropReason> unread = new ArrayList<>();
        for (Parsed parsed : format.apply(request)) {
            if (parsed instanceof Parsed.Report read) {
                reports.add(read.report());
            } else if (parsed instanceof Parsed.Dropped dropped) {
                unread.add(dropped.reason());
            }
        }
        return phones.take(((Identity.Bearer) requireNonNull(request.caller())).id(), reports, unread);
    }
}
