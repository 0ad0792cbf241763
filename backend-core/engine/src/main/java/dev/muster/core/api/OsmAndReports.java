package dev.muster.core.api;

import static dev.muster.core.api.ReportFields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.model.DropReason;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the OsmAnd protocol. OsmAnd, GPSLogger and most versions of Traccar Client fill a query or a form. Traccar
 * Client 9 posts JSON with a {@code location}, and GPSLogger can post a form's fields as JSON.
 */
final class OsmAndReports {
    /** Any one of these makes a message a report. A device id is not read further: the token names the rider. */
    private static final List<String> KNOWN_FIELDS =
            List.of("id", "deviceid", "lat", "lon", "coords", "timestamp", "created_at", "heartbeat", "batt");

    /** Latitude and longitude with decimal commas, or else with decimal points and perhaps an altitude after them. */
    private static final List<Pattern> COORDINATE_PAIRS = List.of(
            Pattern.compile("(-?\\d+,\\d+), ?(-?\\d+,\\d+)"),
            Pattern.compile("([^,]+),([^,]+)"),
            Pattern.compile("([^,.]+\\.\\d+),([^,]+),.*"));

    private OsmAndReports() {}

    /** Returns the reports in the order sent. A request that holds only a token gives nothing. */
    static List<Parsed> read(ApiRequest request) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        request.query().forEach(fields::put);
        fields.remove("token");
        String body = request.body().strip();
        if (body.startsWith("{") || body.startsWith("[")) {
            JsonNode json = ReportFields.json(body);
            JsonNode locations = json.path("location").isContainerNode() ? json.path("location") : json;
            // The query counts only if the body holds no report.
            if (isReport(locations) || !isReport(fields) || (locations.isArray() && !locations.isEmpty())) {
                return ReportFields.batch(locations).map(OsmAndReports::message).toList();
            }
        } else {
            LenientForm.decode(body).forEach((name, values) -> fields.put(name, values.get(0)));
        }
        return fields.isEmpty() && body.isEmpty() ? List.of() : List.of(message(fields));
    }

    /** A {@code location} that is text is a pair of coordinates. */
    private static boolean isReport(JsonNode message) {
        return KNOWN_FIELDS.stream().anyMatch(message::has)
                || message.path("location").isTextual();
    }

    /**
     * OsmAnd's {@code hdop} is an accuracy in metres, so it serves when no other is sent. A true dilution of precision
     * read that way is too small, but still ranks one device's fixes.
     */
    private static Parsed message(JsonNode message) {
        if (!isReport(message)) {
            return new Parsed.Dropped(DropReason.UNREADABLE);
        }
        List<String> coordinates = coordinates(message);
        String valid = text(message, "valid");
        return new RawReport(
                        text(message, "created_at", "recorded_at"),
                        isHeartbeat(message),
                        text(message, "timestamp"),
                        coordinates.get(0),
                        coordinates.get(1),
                        text(message, "coords/accuracy", "accuracy", "acc", "hdop"),
                        valid.isEmpty() || isTrue(valid))
                .parse();
    }

    private static List<String> coordinates(JsonNode message) {
        String latitude = text(message, "coords/latitude", "lat");
        String longitude = text(message, "coords/longitude", "lon");
        return COORDINATE_PAIRS.stream()
                .map(pair -> pair.matcher(text(message, "location")))
                .filter(pair -> (latitude.isEmpty() || longitude.isEmpty()) && pair.matches())
                .findFirst()
                .map(pair -> List.of(pair.group(1), pair.group(2)))
                .orElse(List.of(latitude, longitude));
    }

    /**
     * Traccar Client marks a heartbeat with an extra. Its location library puts that under {@code extras}, or beside
     * the other fields when the app has a template. The library has two marks of its own as well.
     */
    private static boolean isHeartbeat(JsonNode message) {
        return text(message, "event").equals("heartbeat")
                || Stream.of("heartbeat", "extras/heartbeat", "is_heartbeat")
                        .anyMatch(path -> isTrue(text(message, path)));
    }

    private static boolean isTrue(String text) {
        return Boolean.parseBoolean(text) || text.equals("1");
    }
}
