package dev.muster.core.api;

import static dev.muster.core.api.ReportFields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.DropReason;
import java.util.List;
import java.util.stream.Stream;

/** Reads the OwnTracks protocol: a JSON message, or an array of them. */
final class OwnTracksReports {
    private OwnTracksReports() {}

    /** Returns the reports in the order sent. The app's other messages, and an empty body, give nothing. */
    static List<Parsed> read(ApiRequest request) {
        if (request.body().isBlank()) {
            return List.of();
        }
        return ReportFields.batch(ReportFields.json(request.body()))
                .flatMap(OwnTracksReports::message)
                .toList();
    }

    /**
     * A {@code transition} is not a report: both apps send its fix again as a {@code location}, which would then be a
     * duplicate. The time and place of a {@code waypoint} are a region's, and an {@code lwt} is a broker's message.
     */
    private static Stream<Parsed> message(JsonNode message) {
        return switch (text(message, "_type")) {
            case "location" -> Stream.of(location(message));
            case "encrypted" -> Stream.of(new Parsed.Dropped(DropReason.ENCRYPTED));
            case "" -> Stream.of(new Parsed.Dropped(DropReason.UNREADABLE));
            default -> Stream.empty();
        };
    }

    /**
     * The trigger {@code p} is the app's periodic ping, which on Android repeats the last fix. The trigger {@code t} is
     * no heartbeat: iOS uses it for the ordinary fixes of a ride, and a backlog of those must keep its times.
     */
    private static Parsed location(JsonNode message) {
        return new RawReport(
                        text(message, "created_at"),
                        text(message, "t").equals("p"),
                        text(message, "tst"),
                        text(message, "lat"),
                        text(message, "lon"),
                        text(message, "acc"),
                        true)
                .parse();
    }
}
