package dev.muster.core.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.muster.core.api.Endpoint;
import dev.muster.core.api.EndpointTable;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Checks a node against the released transcript, and {@code /openapi.json} against the route table and the transcript's
 * exchanges.
 */
class TranscriptTest {
    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("nearby.history", "1d").set("presence.history", "1d");

    private final Node node = deployment.startNode("one");
    private final JsonNode document =
            new Http(node.api(), "").get("/openapi.json").json();
    private final Set<String> answered = new TreeSet<>();

    @Test
    void everyRouteAnswersAsReleasedAndAsDescribed() {
        // A field that the description leaves out must fail too.
        document.at("/components/schemas").forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));

        new Transcript(TestDeployment.Host.of(node), this::checkAgainstTheDescription).play("transcript.txt");

        List<String> table = EndpointTable.all(node.engine(), "test", List.of()).stream()
                .map(route -> route.method() + " " + route.path())
                .toList();
        assertThat(document.get("paths")
                        .propertyStream()
                        .flatMap(path -> path.getValue()
                                .propertyStream()
                                .map(method -> method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey())))
                .containsExactlyInAnyOrderElementsOf(table);
        assertThat(answered).containsExactlyInAnyOrderElementsOf(table);
        assertThat(document.findValuesAsText("operationId")).doesNotHaveDuplicates();
    }

    private void checkAgainstTheDescription(String method, String target, String body, Http.Answer answer) {
        URI uri = URI.create(target);
        String path = document.get("paths")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(template -> uri.getRawPath()
                        .matches(Endpoint.PARAMETER.matcher(template).replaceAll("[^/]+")))
                .findFirst()
                .orElseThrow();
        JsonNode operation = document.get("paths").get(path).get(method.toLowerCase(Locale.ROOT));
        JsonNode response = operation.get("responses").get(answer.status() < 300 ? "" + answer.status() : "default");
        assertThat(response).as("the description of a %s", answer.status()).isNotNull();
        if (answer.type().contains("json")) {
            validate(response.get("content").get(answer.type()), answer.json());
        }
        if (answer.status() < 300) {
            answered.add(method + " " + path);
            assertThat(operation.path("parameters").findValuesAsText("name"))
                    .containsAll(new QueryStringDecoder(target).parameters().keySet());
            if (!body.isEmpty()) {
                validate(operation.at("/requestBody/content/application~1json"), Json.read(body, JsonNode.class));
            }
        }
    }

    private void validate(JsonNode content, JsonNode value) {
        ObjectNode schema = content.get("schema").deepCopy();
        schema.set("$defs", document.at("/components/schemas"));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema.toString().replace("#/components/schemas/", "#/$defs/"))
                        .validate(value))
                .as("%s", value)
                .isEmpty();
    }
}
