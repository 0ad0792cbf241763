package dev.muster.core.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds values in a phone app's JSON, where a number may be quoted and a message may be one of a batch. */
final class ReportFields {
    /** What an app leaves of a placeholder that it does not know: OsmAnd's {2} or GPSLogger's %TIMESTAMP. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\d+}|%[A-Za-z_]+");

    private ReportFields() {}

    /** Returns a missing node if the text is not JSON. */
    static JsonNode json(String text) {
        try {
            return Json.read(text, JsonNode.class);
        } catch (Refusal e) {
            return MissingNode.getInstance();
        }
    }

    /** The elements of an array, or else the one message. */
    static Stream<JsonNode> batch(JsonNode messages) {
        return messages.isArray() ? messages.valueStream() : Stream.of(messages);
    }

    /** The value at the first of these paths that has one, such as {@code coords/latitude}. Empty if none does. */
    static String text(JsonNode message, String... paths) {
        return Stream.of(paths)
                .map(path -> message.at("/" + path))
                .filter(value -> !value.isNull())
                .map(value -> value.asText().strip())
                .filter(text -> !text.isEmpty() && !PLACEHOLDER.matcher(text).matches())
                .findFirst()
                .orElse("");
    }
}
