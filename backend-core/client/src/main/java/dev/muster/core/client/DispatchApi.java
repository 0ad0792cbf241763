package dev.muster.core.client;

import static dev.muster.core.client.MusterApi.path;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The part of {@link MusterApi} that a dispatch backend needs. All but {@link #rider}, {@link #shifts} and {@link #setBusy} need the service role. */
public final class DispatchApi {
    private final MusterApi api;

    DispatchApi(MusterApi api) {
        this.api = api;
    }

    /** Reads a rider, with their status, tags and zones. */
    public CompletableFuture<RiderDetails> rider(String rider) {
        return api.requestJson("GET", path("/v1/riders/%s", rider), null, RiderDetails.class);
    }

    /** Takes a rider out of dispatch while they go on earning, or frees one who is busy. It keeps their position. */
    public CompletableFuture<Void> setBusy(String rider, boolean busy) {
        return api.requestVoid("PATCH", path("/v1/riders/%s", rider), Map.of("status", busy ? "busy" : "online"));
    }

    /** Replaces a rider's tags: up to 16 words. */
    public CompletableFuture<Void> setTags(String rider, List<String> tags) {
        return api.requestVoid("PUT", path("/v1/riders/%s/tags", rider), Map.of("tags", tags));
    }

    /** Finds the nearest free riders who have all of some tags, and are in a zone if one is named. */
    public CompletableFuture<List<FreeRider>> nearest(
            double latitude, double longitude, int limit, int meters, List<String> tags, @Nullable String zone) {
        return api.requestList(
                "GET",
                path(
                        "/v1/dispatch/nearest?latitude=%s&longitude=%s&limit=%s&radius=%s&tags=%s&zone=%s",
                        latitude, longitude, limit, meters, String.join(",", tags), zone == null ? "" : zone),
                null,
                "riders",
                FreeRider.class);
    }

    /** Returns a rider's active time from one date to another, as shifts. */
    public CompletableFuture<List<Shift>> shifts(String rider, LocalDate from, LocalDate to) {
        return api.requestList(
                "GET", path("/v1/riders/%s/shifts?from=%s&to=%s", rider, from, to), null, "shifts", Shift.class);
    }

    /** Creates or replaces a zone, from a GeoJSON Polygon or MultiPolygon, bare or as a Feature. */
    public CompletableFuture<Void> putZone(String zone, String geoJson) {
        return api.call("PUT", zonePath(zone), geoJson).thenRun(() -> {});
    }

    /** Returns a zone's GeoJSON, as it was given. */
    public CompletableFuture<String> zone(String zone) {
        return api.call("GET", zonePath(zone), null);
    }

    /** Deletes a zone, if there is one of that name. */
    public CompletableFuture<Void> deleteZone(String zone) {
        return api.requestVoid("DELETE", zonePath(zone), null);
    }

    /** Returns the names of all zones, in order. */
    public CompletableFuture<List<String>> zones() {
        return api.requestList("GET", "/v1/zones", null, "zones", String.class);
    }

    /** Returns the online riders in a zone, busy or not. */
    public CompletableFuture<List<RiderInZone>> ridersIn(String zone) {
        return api.requestList("GET", zonePath(zone) + "/riders", null, "riders", RiderInZone.class);
    }

    private static String zonePath(String zone) {
        return path("/v1/zones/%s", zone);
    }
}
