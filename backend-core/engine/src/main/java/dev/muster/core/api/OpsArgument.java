package dev.muster.core.api;

import static java.time.Duration.ofDays;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.OpsEndpoint;
import dev.muster.core.ops.Param;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.text.Json;
import dev.muster.core.text.Timestamps;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one argument of an {@link OpsEndpoint} travels: a node reads it from a request, and a caller writes it to one.
 */
sealed interface OpsArgument {
    /** The path and query parameters that carry it. */
    List<Parameter> parameters();

    @Nullable
    Object read(ApiRequest request, Instant now);

    /** Returns a value for each of {@link #parameters}, in their order. Null leaves a parameter out. */
    List<@Nullable Object> write(@Nullable Object value);

    static OpsArgument of(Class<?> type, AnnotatedType annotated, @Nullable Param param) {
        if (param != null) {
            return new Single(type, param, !type.isPrimitive() && !annotated.isAnnotationPresent(Nullable.class));
        } else if (type == TimeRange.class) {
            return new Range();
        } else if (type == Position.class) {
            return new Coordinates();
        } else if (type == JsonNode.class) {
            return new Body(type);
        } else if (!type.isRecord()) {
            throw new IllegalArgumentException("An argument of " + type + " needs a @Param.");
        }
        List<RecordComponent> components = List.of(type.getRecordComponents());
        return components.get(0).isAnnotationPresent(Param.class)
                ? new Group(
                        type,
                        components,
                        components.stream()
                                .map(part ->
                                        of(part.getType(), part.getAnnotatedType(), part.getAnnotation(Param.class)))
                                .toList())
                : new Body(type);
    }

    record Single(Class<?> type, Param param, boolean required) implements OpsArgument {
        @Override
        public List<Parameter> parameters() {
            String schemaType =
                    type == boolean.class ? "boolean" : type == int.class || type == Long.class ? "integer" : "string";
            return List.of(new Parameter(param.value(), schemaType, param.about(), required));
        }

        @Override
        public @Nullable Object read(ApiRequest request, Instant now) {
            String name = param.value();
            String text = request.path().getOrDefault(name, request.query().get(name));
            if (type == boolean.class) {
                return "true".equals(text);
            } else if (type == int.class) {
                return request.number(name, param.byDefault(), param.max());
            }
            return text == null && !required ? null : parse(Json.required(text, name));
        }

        @Override
        public List<@Nullable Object> write(@Nullable Object value) {
            return Collections.singletonList(value instanceof WireEnum constant ? constant.word() : value);
        }

        private Object parse(String text) {
            if (type == LocalDate.class) {
                return Timestamps.date(text, param.value());
            } else if (type == Instant.class) {
                // An offset's plus that was not percent-encoded arrives as a space.
                return Timestamps.parse(text.replace(' ', '+'), param.value());
            } else if (type == Long.class) {
                if (!text.matches("\\d{1,18}")) {
                    throw Refusal.badInput(param.value() + " must be a whole number.");
                }
                return Long.valueOf(text);
            } else if (!type.isEnum()) {
                // Text, or an id, which checks itself.
                return Json.read(Json.write(text), type);
            }
            List<WireEnum> constants =
                    Stream.of(type.getEnumConstants()).map(WireEnum.class::cast).toList();
            return constants.stream()
                    .filter(constant -> constant.word().equals(text))
                    .findFirst()
                    .orElseThrow(() -> Refusal.badInput(constants.stream()
                            .map(WireEnum::word)
                            .collect(joining(", ", param.value() + " must be one of ", "."))));
        }
    }

    /** A record, each of whose components is a parameter. */
    record Group(Class<?> type, List<RecordComponent> components, List<OpsArgument> parts) implements OpsArgument {
        @Override
        public List<Parameter> parameters() {
            return parts.stream().flatMap(part -> part.parameters().stream()).toList();
        }

        @Override
        public Object read(ApiRequest request, Instant now) {
            Class<?>[] types = components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new);
            Object[] values =
                    parts.stream().map(part -> part.read(request, now)).toArray();
            return OpsBinding.reflectively(() -> type.getConstructor(types).newInstance(values));
        }

        @Override
        public List<@Nullable Object> write(@Nullable Object value) {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 0; i < parts.size(); i++) {
                Method accessor = components.get(i).getAccessor();
                values.addAll(parts.get(i)
                        .write(OpsBinding.reflectively(() -> Optional.ofNullable(accessor.invoke(value)))
                                .orElse(null)));
            }
            return values;
        }
    }

    /** By default, the last day. */
    record Range() implements OpsArgument {
        @Override
        public List<Parameter> parameters() {
            return List.of(Parameter.FROM, Parameter.TO);
        }

        @Override
        public Object read(ApiRequest request, Instant now) {
            Instant to = request.time(Parameter.TO.name(), now);
            return new TimeRange(request.time(Parameter.FROM.name(), to.minus(ofDays(1))), to);
        }

        @Override
        public List<@Nullable Object> write(@Nullable Object value) {
            TimeRange range = (TimeRange) requireNonNull(value);
            return Arrays.asList(range.from(), range.to());
        }
    }

    record Coordinates() implements OpsArgument {
        @Override
        public List<Parameter> parameters() {
            return List.of(Parameter.LATITUDE, Parameter.LONGITUDE);
        }

        @Override
        public Object read(ApiRequest request, Instant now) {
            return request.position();
        }

        @Override
        public List<@Nullable Object> write(@Nullable Object value) {
            Position position = (Position) requireNonNull(value);
            return Arrays.asList(position.latitude(), position.longitude());
        }
    }

    /** The request's JSON body. */
    record Body(Class<?> type) implements OpsArgument {
        @Override
        public List<Parameter> parameters() {
            return List.of();
        }

        @Override
        public Object read(ApiRequest request, Instant now) {
            return request.body(type);
        }

        @Override
        public List<@Nullable Object> write(@Nullable Object value) {
            return List.of();
        }
    }
}
