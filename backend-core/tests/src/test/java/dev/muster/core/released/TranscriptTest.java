package dev.muster.core.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.muster.core.api.Endpoint;
import dev.muster.core.api.EndpointTable;
import dev.muster.core.events.AppEvent;
import dev.muster.core.events.EventReceiver;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import dev.muster.core.text.Resources;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URI;
import java.time.Instant;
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
        document.at("/components/schemas")
                .valueStream()
                .filter(schema -> schema.has("properties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));

        Transcript transcript =
                new Transcript(TestDeployment.Host.of(node), this::checkAgainstTheDescription).play("transcript.txt");
        List<String[]> frames = Resources.text(Transcript.class, "transcript.txt")
                .lines()
                .map(line -> line.split(" ", 3))
                .filter(words -> words.length == 3 && words[1].equals(">"))
                .toList();
        assertThat(frames.stream()
                        .map(words -> Json.read(words[2], JsonNode.class))
                        .filter(frame -> errorsIn("ClientFrame", frame).isEmpty())
                        .map(frame -> frame.get("type").asText())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(
                        document.at("/components/schemas/ClientFrame/discriminator/mapping")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .toList());
        assertThat(transcript.received().stream()
                        .filter(frame -> !errorsIn("ServerFrame", frame).isEmpty()))
                .isEmpty();
        assertThat(transcript.received().stream()
                        .map(frame -> frame.get("type").asText())
                        .distinct())
                .hasSize(document.at("/components/schemas/ServerFrame/oneOf").size());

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

    @Test
    void eventsAreAsDescribedAndNoSchemaIsEmpty() {
        UserId ada = new UserId("ada");
        Instant now = Instant.now();
        EventReceiver.Batch batch = new EventReceiver.Batch(List.of(
                AppEvent.Presence.of(ada, State.OFFLINE, 1, now),
                AppEvent.Message.of(new ThreadId("t"), 1, ada, now),
                AppEvent.Rider.of(ada, RiderStatus.ONLINE, now),
                AppEvent.Zone.of(ada, new ZoneName("z"), AppEvent.Zone.Change.ENTER, now),
                AppEvent.Location.of(ada, new Position(1, 2), now, 1),
                new AppEvent.Resync("1", now)));

        validate(
                document.at("/webhooks/events/post/requestBody/content/application~1json"),
                Json.read(Json.write(batch), JsonNode.class));
        assertThat(errorsIn("AppEvent", Client.tree("{'type':'presence','id':'1','at':%s}", now)))
                .isNotEmpty();
        assertThat(errorsIn("Rider", Client.tree("{'rider':'ada','online':true,'location':{'type':'Point'}}")))
                .isNotEmpty();
        assertThat(document.at("/components/schemas").toString()).doesNotContain(":{}", "[{}");
    }

    private void validate(JsonNode content, JsonNode value) {
        assertThat(errors(content.get("schema").deepCopy(), value))
                .as("%s", value)
                .isEmpty();
    }

    private List<?> errorsIn(String schema, JsonNode value) {
        return errors(JsonNodeFactory.instance.objectNode().put("$ref", "#/components/schemas/" + schema), value);
    }

    private List<?> errors(ObjectNode schema, JsonNode value) {
        schema.set("$defs", document.at("/components/schemas"));
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema.toString().replace("#/components/schemas/", "#/$defs/"))
                .validate(value);
    }
}
