package dev.muster.core.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.PhoneReport;
import dev.muster.core.riders.PingHandler;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Where phone apps send fixes. They resend a refused fix for days and hold the rest of their queue behind it, so a fix
 * that can never be accepted is answered 200, dropped and counted. Only an outage is an error worth a retry.
 */
record TrackEndpoints(PingHandler pings, Telemetry telemetry) {
    private static final Parameter[] OSMAND = {
        Parameter.decimal("lat", "The latitude"),
        Parameter.decimal("lon", "The longitude"),
        Parameter.text("timestamp", "Seconds or milliseconds since 1970, or ISO 8601")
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

    /** Takes the reports in turn, and says whether any was accepted. */
    private CompletableFuture<Boolean> track(ApiRequest request, Function<ApiRequest, List<Parsed>> format) {
        UserId rider = ((Identity.Bearer) requireNonNull(request.caller())).id();
        CompletableFuture<Boolean> accepted = completedFuture(false);
        for (Parsed parsed : format.apply(request)) {
            accepted = accepted.thenCompose(earlier -> track(rider, parsed).thenApply(taken -> earlier || taken));
        }
        return accepted;
    }

    private CompletableFuture<Boolean> track(UserId rider, Parsed parsed) {
        if (!(parsed instanceof Parsed.Report read) || read.report().position() == null) {
            return completedFuture(counted(false));
        }
        PhoneReport report = read.report();
        return Futures.attempt(() -> pings.track(rider, requireNonNull(report.position()), report.fixAt())
                        .thenApply(answer -> counted(answer.accepted())))
                .exceptionallyCompose(failure ->
                        Futures.cause(failure) instanceof Refusal refusal && refusal.code() != Refusal.Code.FORBIDDEN
                                ? completedFuture(counted(false))
                                : failedFuture(failure));
    }

    private boolean counted(boolean accepted) {
        telemetry.count(Count.TRACKED_FIXES_DROPPED, accepted ? 0 : 1);
        return accepted;
    }
}
