package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import dev.muster.core.events.AppEvent;
import dev.muster.core.gateway.FrameTypes;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Ids;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.rooms.MemberState;
import dev.muster.core.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of the records that endpoints take and return, as {@link Json} writes them. */
final class Schemas {
    private static final String PLACE = "components/schemas";
    private static final Set<Class<?>> IDS =
            Set.of(UserId.class, DeviceId.class, ThreadId.class, RoomName.class, ZoneName.class);

    private final SchemaBuilder builder;
    private final Map<String, String> aliases = new TreeMap<>();

    /** In a request's body, a number or a flag that is left out is 0 or false. */
    Schemas(Set<Class<?>> bodies) {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(new JacksonModule(JacksonOption.SKIP_SUBTYPE_LOOKUP, JacksonOption.IGNORE_TYPE_INFO_TRANSFORM))
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES,
                        Option.PLAIN_DEFINITION_KEYS)
                .without(Option.SCHEMA_VERSION_INDICATOR, Option.FLATTENED_ENUMS);
        config.forFields()
                .withRequiredCheck(
                        field -> !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class)
                                && !(field.getRawMember().getType().isPrimitive()
                                        && bodies.contains(field.getRawMember().getDeclaringClass())))
                // A frame's id is whatever the client chose.
                .withCustomDefinitionProvider((field, context) ->
                        field.getName().equals("id") && field.getType().getErasedType() == JsonNode.class
                                ? new CustomPropertyDefinition(frameId())
                                : null);
        config.forTypesInGeneral()
                .withCustomDefinitionProvider(Schemas::special)
                .withTypeAttributeOverride((schema, scope, context) ->
                        addType(schema, scope.getType().getErasedType()))
                .withDefinitionNamingStrategy(
                        (key, context) -> name(key.getType().getErasedType()));
        builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    ObjectNode reference(Class<?> type) {
        return builder.createSchemaReference(type);
    }

    /** One of several records, which their "type" field tells apart. */
    ObjectNode oneOf(List<Class<?>> types) {
        return oneOf(types, this::reference);
    }

    /** Every schema that has been referred to, and each alias. Call it last. */
    ObjectNode definitions() {
        ObjectNode all = builder.collectDefinitions(PLACE);
        aliases.forEach((alias, name) ->
                all.putObject(alias).put("$ref", "#/" + PLACE + "/" + name).put("deprecated", true));
        return all;
    }

    private static ObjectNode oneOf(List<Class<?>> types, Function<Class<?>, ObjectNode> reference) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        ArrayNode choices = schema.putArray("oneOf");
        ObjectNode mapping =
                schema.putObject("discriminator").put("propertyName", "type").putObject("mapping");
        for (Class<?> type : types) {
            choices.add(reference.apply(type));
            mapping.put(
                    requireNonNull(type.getAnnotation(JsonTypeName.class)).value(),
                    "#/" + PLACE + "/" + nameOf(type).value());
        }
        return schema;
    }

    private static void addType(ObjectNode schema, Class<?> type) {
        JsonTypeName word = type.getAnnotation(JsonTypeName.class);
        if (word != null && !schema.at("/properties/type").isObject()) {
            schema.withObject("/properties/type")
                    .put("type", "string")
                    .putArray("enum")
                    .add(word.value());
            schema.withArrayProperty("required").add("type");
            if (FrameTypes.FROM_CLIENT.contains(type)) {
                schema.withObject("/properties").set("id", frameId());
            }
        }
    }

    private static ObjectNode frameId() {
        return JsonNodeFactory.instance.objectNode().put("description", "Any value. The reply to a frame repeats it");
    }

    private String name(Class<?> type) {
        SchemaName name = nameOf(type);
        if (!name.alias().isEmpty()) {
            aliases.put(name.alias(), name.value());
        }
        return name.value();
    }

    private static SchemaName nameOf(Class<?> type) {
        return requireNonNull(
                type.getAnnotation(SchemaName.class), type + " is in the API, so it needs a @SchemaName.");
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
            // A reference is filled in later, and only in the very node that was returned for it, so it needs a holder.
            schema.putArray("allOf")
                    .add(context.createDefinitionReference(
                            context.getTypeContext().resolve(IndexedPosition.GeoJson.class)));
        } else if (type == AppEvent.class) {
            return new CustomDefinition(oneOf(
                    List.of(type.getPermittedSubclasses()),
                    each -> context.createDefinitionReference(
                            context.getTypeContext().resolve(each))));
        } else if (type == JsonNode.class || type == MemberState.class) {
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
