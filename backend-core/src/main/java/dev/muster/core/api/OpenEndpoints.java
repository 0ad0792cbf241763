package dev.muster.core.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.model.Unavailable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What a load balancer, Prometheus and a code generator ask for.
 *
 * @param whyUnready nothing when the node can take clients
 */
public record OpenEndpoints(Supplier<Optional<String>> whyUnready, Supplier<String> metrics, String version) {
    record Health(String status) {}

    /** The others, and these. */
    public List<Endpoint> after(List<Endpoint> others) {
        List<Endpoint> all = new ArrayList<>(others);
        all.add(Endpoint.of(
                "GET /healthz", Who.ANYONE, "Say that the node is running", call -> completedFuture(new Health("ok"))));
        all.add(Endpoint.of("GET /readyz", Who.ANYONE, "Say whether the node can take clients", call -> ready()));
        all.add(Endpoint.of(
                "GET /metrics",
                Who.ANYONE,
                "Give Prometheus metrics",
                call -> completedFuture(new Endpoint.Text("text/plain; version=0.0.4; charset=utf-8", metrics.get()))));
        all.add(Endpoint.of(
                "GET /openapi.json", Who.ANYONE, "Describe this API", call -> completedFuture(openApi(all))));
        return all;
    }

    private CompletableFuture<Health> ready() {
        return whyUnready
                .get()
                .<CompletableFuture<Health>>map(why -> failedFuture(new Unavailable(why)))
                .orElseGet(() -> completedFuture(new Health("ready")));
    }

    private JsonNode openApi(List<Endpoint> endpoints) {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
        document.putObject("info").put("title", "Muster").put("version", version);
        document.withObject("/components/securitySchemes/token")
                .put("type", "http")
                .put("scheme", "bearer")
                .put("bearerFormat", "JWT");
        for (Endpoint endpoint : endpoints) {
            ObjectNode operation = document.withObjectProperty("paths")
                    .withObjectProperty(endpoint.path())
                    .putObject(endpoint.method().toLowerCase(Locale.ROOT));
            operation
                    .put("summary", endpoint.summary())
                    .put("description", "For " + endpoint.who().words() + ".");
            Endpoint.PARAMETER
                    .matcher(endpoint.path())
                    .results()
                    .forEach(parameter -> operation
                            .withArrayProperty("parameters")
                            .addObject()
                            .put("name", parameter.group(1))
                            .put("in", "path")
                            .put("required", true)
                            .putObject("schema")
                            .put("type", "string"));
            if (endpoint.takesBody()) {
                operation
                        .withObject("/requestBody/content/application~1json/schema")
                        .put("type", "object");
            }
            if (endpoint.who() != Who.ANYONE) {
                operation.putArray("security").addObject().putArray("token");
            }
            operation.withObject("/responses/2XX").put("description", "Done");
            operation
                    .withObject("/responses/default")
                    .put("description", "An RFC 9457 problem with a code")
                    .withObject("/content/application~1problem+json");
        }
        return document;
    }
}
