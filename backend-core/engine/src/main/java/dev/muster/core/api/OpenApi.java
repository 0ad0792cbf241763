package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.events.EventReceiver;
import dev.muster.core.gateway.FrameTypes;
import dev.muster.core.ops.health.Alerts;
import dev.muster.core.threads.Webhook;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the OpenAPI document for a table of endpoints. */
final class OpenApi {
    private static final String INTRODUCTION =
            "The HTTP API of a node. The schemas `ClientFrame` and `ServerFrame` describe the JSON frames of its WebSocket, at `/v1/socket` on the socket's port.";

    private final ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
    private final Schemas schemas;

    private OpenApi(List<Endpoint> endpoints) {
        schemas = new Schemas(endpoints.stream()
                .<Class<?>>flatMap(endpoint -> Stream.ofNullable(endpoint.body()))
                .collect(Collectors.toSet()));
    }

    static JsonNode of(List<Endpoint> endpoints, String version) {
        OpenApi api = new OpenApi(endpoints);
        api.document
                .putObject("info")
                .put("title", "Muster")
                .put("version", version)
                .put("description", INTRODUCTION);
        api.document
                .putArray("servers")
                .addObject()
                .put("url", "/")
                .put("description", "The node that serves this document");
        Arrays.stream(Tag.values())
                .forEach(tag -> api.document
                        .withArrayProperty("tags")
                        .addObject()
                        .put("name", tag.word())
                        .put("description", tag.meaning()));
        endpoints.forEach(api::describe);
        api.describeWebhook(
                "events", "Events for the app's backend, posted to events.webhook", EventReceiver.Batch.class);
        api.describeWebhook(
                "notifications", "Messages for offline members, posted to threads.webhook", Webhook.Batch.class);
        api.describeWebhook(
                "alerts", "An incident that has opened or ended, posted to alerts.webhook", Alerts.Alert.class);
        ObjectNode components = api.document.putObject("components");
        ObjectNode fromClient = api.schemas.oneOf(FrameTypes.FROM_CLIENT);
        ObjectNode fromNode = api.schemas.oneOf(FrameTypes.FROM_NODE);
        Problem.CODES
                .keySet()
                .forEach(status -> api.describeProblem(
                        components.withObject("/responses").putObject(responseName(status)), status));
        ObjectNode schemas = components.putObject("schemas").setAll(api.schemas.definitions());
        schemas.set("ClientFrame", fromClient);
        schemas.set("ServerFrame", fromNode);
        for (String name : List.of("Problem", "ErrorFrame")) {
            Problem.CODES.values().stream()
                    .flatMap(List::stream)
                    .forEach(schemas.withArray("/" + name + "/properties/code/enum")::add);
        }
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
        operation.putArray("tags").add(Tag.of(endpoint.path()).word());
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
        statusesOf(endpoint)
                .forEach(status -> responses
                        .putObject(status.toString())
                        .put("$ref", "#/components/responses/" + responseName(status)));
        content(
                responses.putObject("default").put("description", "An RFC 9457 problem, with a code"),
                "application/problem+json",
                Problem.class);
    }

    /** Those that it gives in ordinary use. Any other falls under {@code default}. */
    private static Stream<Integer> statusesOf(Endpoint endpoint) {
        return Problem.CODES.keySet().stream().filter(status -> switch (status) {
            case 400, 503 -> true;
            case 401, 403, 500 -> endpoint.access() != Access.ANYONE;
            case 404 -> endpoint.path().matches(".*/(\\{t}|\\{run}|ops/.*\\{).*");
            case 409 -> !endpoint.method().equals("GET") || endpoint.path().endsWith("/online");
            case 408, 413 -> endpoint.body() != null;
            case 429 -> endpoint.access() != Access.ANYONE;
            default -> false;
        });
    }

    private static String responseName(int status) {
        return "Problem" + status;
    }

    private void describeProblem(ObjectNode response, int status) {
        response.put(
                "description",
                "A problem whose code is " + String.join(" or ", requireNonNull(Problem.CODES.get(status))));
        if (status == 429 || status == 503) {
            response.withObject("/headers/Retry-After")
                    .put("description", "Seconds to wait, if that is known")
                    .putObject("schema")
                    .put("type", "integer");
        }
        content(response, "application/problem+json", Problem.class);
    }

    private void describeWebhook(String name, String summary, Class<?> body) {
        ObjectNode operation = document.withObject("/webhooks/" + name + "/post")
                .put("operationId", "webhook_" + name)
                .put("summary", summary)
                .put("description", "Signed with MUSTER_WEBHOOK_SECRET, as Standard Webhooks specifies.");
        operation.putArray("tags").add(Tag.WEBHOOKS.word());
        operation.putArray("security");
        parameter(
                operation,
                "header",
                new Parameter("webhook-id", "string", "The same for each try of one request", true));
        parameter(
                operation,
                "header",
                new Parameter("webhook-timestamp", "integer", "Of this try, in seconds since 1970", true));
        parameter(
                operation,
                "header",
                new Parameter(
                        "webhook-signature", "string", "v1, and the HMAC-SHA256 of ID.TIMESTAMP.BODY in Base64", true));
        content(operation.putObject("requestBody").put("required", true), "application/json", body);
        operation.withObject("/responses/2XX").put("description", "Taken");
        for (String status : List.of("4XX", "default")) {
            operation.withObject("/responses/" + status).put("description", "Not taken, so it is sent again");
        }
    }

    private void content(ObjectNode holder, String mediaType, Class<?> type) {
        holder.putObject("content").putObject(mediaType).set("schema", schemas.reference(type));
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
