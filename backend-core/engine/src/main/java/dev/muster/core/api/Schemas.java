package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Ids;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.text.Json;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of the records that endpoints take and return, as {@link Json} writes them. */
final class Schemas {
    private static final Set<Class<?>> IDS = Set.of(UserId.class, DeviceId.class, ThreadId.class);

    private Schemas() {}

    /** In a request's body, a number or a flag that is left out is 0 or false. */
    static SchemaBuilder builder(Set<Class<?>> bodies) {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(new JacksonModule())
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES,
                        Option.PLAIN_DEFINITION_KEYS)
                .without(Option.SCHEMA_VERSION_INDICATOR, Option.FLATTENED_ENUMS);
        config.forFields()
                .withRequiredCheck(
                        field -> !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class)
                                && !(field.getRawMember().getType().isPrimitive()
                                        && bodies.contains(field.getRawMember().getDeclaringClass())));
        config.forTypesInGeneral()
                .withCustomDefinitionProvider(Schemas::special)
                .withDefinitionNamingStrategy(
                        (key, context) -> name(key.getType().getErasedType()));
        return new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    private static String name(Class<?> type) {
        return requireNonNull(type.getAnnotation(SchemaName.class), type + " is in the API, so it needs a @SchemaName.")
                .value();
    }

    /** For the types that are not written field by field. */
    private static @Nullable CustomDefinition special(ResolvedType resolved, SchemaGenerationContext context) {
        Class<?> type = resolved.getErasedType();
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        if (IDS.contains(type)) {
            schema.put("type", "string").put("minLength", 1).put("maxLength", Ids.MAX_LENGTH);
        } else if (type.isEnum()) {
            ArrayNode words = schema.put("type", "string").putArray("enum");
            Arrays.stream(type.getEnumConstants())
                    .forEach(constant -> words.add(Json.read(Json.write(constant), String.class)));
        } else if (type == CellLoad.class) {
            schema.put("type", "array")
                    .put("description", "Users; then fixes, publishes, deliveries and pushes a second")
                    .putObject("items")
                    .put("type", "number");
        } else if (type == IndexedPosition.class) {
            schema = context.createDefinitionReference(context.getTypeContext().resolve(IndexedPosition.GeoJson.class));
        } else if (type == JsonNode.class) {
            schema.put("type", "object");
        } else if (Map.class.isAssignableFrom(type)) {
            schema.put("type", "object")
                    .set(
                            "additionalProperties",
                            context.createDefinitionReference(
                                    context.getTypeContext().getTypeParameterFor(resolved, Map.class, 1)));
        } else {
            return null;
        }
        return new CustomDefinition(schema, true);
    }
}
