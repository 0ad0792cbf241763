package dev.muster.core.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.List;
import java.util.stream.StreamSupport;

/**
 * Reads and writes the protocol's JSON. Unknown fields are ignored, so that a later node can add some. An app's
 * framework may choose an older Jackson than Muster's, so this package uses nothing newer than Jackson 2.15.
 */
final class ClientJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .build();

    private ClientJson() {}

    static String write(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    static JsonNode parse(String text) {
        try {
            return MAPPER.readValue(text, JsonNode.class);
        } catch (JsonProcessingException e) {
            throw notJson();
        }
    }

    static <T> T read(JsonNode tree, Class<T> type) {
        try {
            return MAPPER.treeToValue(tree, type);
        } catch (JsonProcessingException e) {
            throw notJson();
        }
    }

    static <T> List<T> elements(JsonNode list, Class<T> type) {
        return StreamSupport.stream(list.spliterator(), false)
                .map(element -> read(element, type))
                .toList();
    }

    /** Jackson's own message quotes the input, which may hold a message's text or a position. */
    private static MusterException notJson() {
        return new MusterException("bad_input", "This is not one valid JSON object.");
    }
}
