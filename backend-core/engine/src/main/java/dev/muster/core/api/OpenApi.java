package dev.muster.core.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the OpenAPI document for a table of endpoints. */
final class OpenApi {
    private final ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
    private final SchemaBuilder schemas;

    private OpenApi(List<Endpoint> endpoints) {
        schemas = Schemas.builder(endpoints.stream()
                .<Class<?>>flatMap(endpoint -> Stream.ofNullable(endpoint.body()))
                .collect(Collectors.toSet()));
    }

    static JsonNode of(List<Endpoint> endpoints, String version) {
        OpenApi api = new OpenApi(endpoints);
        api.document.putObject("info").put("title", "Muster").put("version", version);
        endpoints.forEach(api::describe);
        ObjectNode components = api.document.putObject("components");
        components.set("schemas", api.schemas.collectDefinitions("components/schemas"));
        components
                .withObject("/securitySchemes/token")
                .put("type", "http")
                .put("scheme", "bearer")
                .put("bearerFormat", "JWT");
        components
                .withObject("/securitySchemes/tokenAsPassword")
                .put("type", "http")
                .put("scheme", "basic");
        components
                .withObject("/securitySchemes/tokenInQuery")
                .put("type", "apiKey")
                .put("in", "query")
                .put("name", "token");
        return api.document;
    }

    private void describe(Endpoint endpoint) {
        String method = endpoint.method().toLowerCase(Locale.ROOT);
        ObjectNode operation = document.withObjectProperty("paths")
                .withObjectProperty(endpoint.path())
                .putObject(method)
                .put(
                        "operationId",
                        method
                                + endpoint.path()
                                        .replace("/v1", "")
                                        .replaceAll("\\W+", "_")
                                        .replaceFirst("_$", ""))
                .put("summary", endpoint.summary())
                .put("description", "For " + endpoint.access().words() + ".");
        Endpoint.PARAMETER
                .matcher(endpoint.path())
                .results()
                .forEach(found ->
                        parameter(operation, "path", new Parameter(found.group(1), "string", "Percent-encoded", true)));
        endpoint.query().forEach(each -> parameter(operation, "query", each));
        if (endpoint.path().startsWith("/v1/ops/") && !method.equals("get")) {
            parameter(operation, "query", Parameter.REASON);
        }
        if (endpoint.body() != null) {
            content(
                    operation.putObject("requestBody").put("required", endpoint.access() != Access.TRACKER),
                    "application/json",
                    endpoint.body());
        }
        ArrayNode security = operation.putArray("security");
        (endpoint.access() == Access.TRACKER
                        ? List.of("token", "tokenAsPassword", "tokenInQuery")
                        : endpoint.access() == Access.ANYONE ? List.<String>of() : List.of("token"))
                .forEach(scheme -> security.addObject().putArray(scheme));
        ObjectNode responses = operation.putObject("responses");
        ObjectNode done = responses
                .putObject(endpoint.answer() == Void.class ? "204" : "200")
                .put("description", "Done");
        if (endpoint.answer() == Endpoint.Text.class) {
            content(done, "text/*", String.class);
        } else if (endpoint.answer() != Void.class) {
            content(done, "application/json", endpoint.answer());
        }
        content(
                responses.putObject("default").put("description", "An RFC 9457 problem, with a code"),
                "application/problem+json",
                Problem.class);
    }

    private void content(ObjectNode holder, String mediaType, Class<?> type) {
        holder.putObject("content").putObject(mediaType).set("schema", schemas.createSchemaReference(type));
    }

    private static void parameter(ObjectNode operation, String place, Parameter parameter) {
        operation
                .withArrayProperty("parameters")
                .addObject()
                .put("name", parameter.name())
                .put("in", place)
                .put("description", parameter.meaning())
                .put("required", parameter.required())
                .putObject("schema")
                .put("type", parameter.type());
    }
}
