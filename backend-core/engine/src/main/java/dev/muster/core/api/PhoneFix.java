package dev.muster.core.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import dev.muster.core.text.Timestamps;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A position as a phone app sends it. Any device id that the app adds is ignored: the token says who the rider is.
 *
 * @param at null if the app gave no time
 */
record PhoneFix(Position position, @Nullable Instant at) {
    /** As seconds this is the year 5138, and as milliseconds 1973, so the size of a time tells its unit. */
    private static final double MILLISECONDS_FROM = 1e11;

    /** OwnTracks also posts transitions, waypoints, cards and empty bodies. Those hold no position to report. */
    static Optional<PhoneFix> ofOwnTracks(ApiRequest request) {
        return Optional.of(request.body())
                .filter(body -> !body.isBlank())
                .map(body -> Json.read(body, JsonNode.class))
                .filter(message -> message.path("_type").asText().equals("location"))
                .map(message -> of(
                        message.path("lat").asText(),
                        message.path("lon").asText(),
                        message.path("tst").asText()));
    }

    /** OsmAnd and older Traccar Clients fill the query or a form. From version 9 Traccar Client posts JSON. */
    static Optional<PhoneFix> ofOsmAnd(ApiRequest request) {
        if (request.body().stripLeading().startsWith("{")) {
            JsonNode location = request.body(JsonNode.class).path("location");
            return Optional.of(of(
                    location.at("/coords/latitude").asText(),
                    location.at("/coords/longitude").asText(),
                    location.path("timestamp").asText()));
        }
        Map<String, String> fields = new HashMap<>(request.query());
        try {
            new QueryStringDecoder(request.body(), false)
                    .parameters()
                    .forEach((name, values) -> fields.put(name, values.get(0)));
        } catch (IllegalArgumentException e) {
            throw Refusal.badInput("The body is not a form.");
        }
        return Optional.of(of(
                fields.getOrDefault("lat", ""), fields.getOrDefault("lon", ""), fields.getOrDefault("timestamp", "")));
    }

    private static PhoneFix of(String latitude, String longitude, String time) {
        return new PhoneFix(
                new Position(ApiRequest.decimal(latitude, "latitude"), ApiRequest.decimal(longitude, "longitude")),
                time.isEmpty() ? null : time(time));
    }

    private static Instant time(String text) {
        if (text.matches("\\d{4}-.*")) {
            return Timestamps.parse(text.replace(' ', '+'), "timestamp");
        }
        double number = ApiRequest.decimal(text, "timestamp");
        return Instant.ofEpochMilli(Math.round(number < MILLISECONDS_FROM ? number * 1000 : number));
    }
}
