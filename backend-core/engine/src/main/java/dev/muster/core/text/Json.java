package dev.muster.core.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JSON as Muster speaks it: unknown fields ignored, absent values left out, times in ISO 8601. */
public final class Json {
    private static final int MAX_DEPTH = 32;
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    // Field names come from outside, so caching them would let a client fill the heap.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .addModule(new JavaTimeModule())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS, MapperFeature.AUTO_DETECT_IS_GETTERS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Reads a value, or throws a {@link Refusal} that names the field at fault and quotes none of the input. */
    public static <T> T read(String text, Class<T> type) {
        try {
            return present(MAPPER.readValue(text, type));
        } catch (JsonProcessingException e) {
            throw refusal(e);
        }
    }

    /** As {@link #read(String, Class)}, from a file's bytes. */
    public static <T> T read(byte[] bytes, Class<T> type) throws IOException {
        try {
            return present(MAPPER.readValue(bytes, type));
        } catch (JsonProcessingException e) {
            throw refusal(e);
        }
    }

    /** As {@link #read(String, Class)}, from JSON that is already parsed. */
    public static <T> T read(JsonNode tree, Class<T> type) {
        try {
            return present(MAPPER.treeToValue(tree, type));
        } catch (JsonProcessingException e) {
            throw refusal(e);
        }
    }

    /** Each element of a parsed list. */
    public static <T> List<T> elements(JsonNode list, Class<T> type) {
        return list.valueStream().map(element -> read(element, type)).toList();
    }

    /** For the constructor of a record that is read from outside, where any field may be missing. */
    public static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw Refusal.badInput(field + " is missing.");
        }
        return value;
    }

    /** As {@link #required}, for a list whose elements may be null too. */
    public static <T> List<T> requiredList(@Nullable List<T> values, String field) {
        required(values, field).forEach(value -> required(value, "An element of " + field));
        return requireNonNull(values);
    }

    private static <T> T present(@Nullable T value) {
        return required(value, "A JSON object");
    }

    private static Refusal refusal(JsonProcessingException failure) {
        if (failure.getCause() instanceof Refusal refusal) {
            return refusal;
        }
        if (failure instanceof StreamConstraintsException || failure.getCause() instanceof StreamConstraintsException) {
            return Refusal.badInput(
                    "This JSON is nested more than " + MAX_DEPTH + " deep, or has an overlong number or name.");
        }
        if (failure instanceof JsonMappingException mapping
                && !mapping.getPath().isEmpty()
                && !(failure.getCause() instanceof StreamReadException)) {
            String field = Objects.requireNonNullElse(mapping.getPath().get(0).getFieldName(), "An element");
            return Refusal.badInput(field + " must be " + expected(mapping) + ".");
        }
        return Refusal.badInput("This is not one valid JSON object.");
    }

    private static String expected(JsonMappingException failure) {
        Class<?> type = failure instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        if (type == null) {
            return "a valid value";
        } else if (type.isEnum() && WireEnum.class.isAssignableFrom(type)) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> ((WireEnum) constant).word())
                    .collect(Collectors.joining(", ", "one of ", ""));
        } else if (Number.class.isAssignableFrom(type)) {
            return "a number";
        } else if (Collection.class.isAssignableFrom(type)) {
            return "a list";
        } else if (Map.class.isAssignableFrom(type)) {
            return "an object";
        }
        return type == Boolean.class ? "true or false" : "text";
    }
}
