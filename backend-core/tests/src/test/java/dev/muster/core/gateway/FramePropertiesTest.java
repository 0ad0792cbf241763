package dev.muster.core.gateway;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

/** Whatever a client sends, it gets one answer, the socket stays open, and the node has no failure of its own. */
class FramePropertiesTest {
    @Property(seed = "1", tries = 300)
    void everyFrameGetsOneAnswerAndNoneIsAFailureOfTheNode(
            @ForAll @Size(max = 12) List<@From("frames") String> frames) {
        World world = new World(Map.of());
        Client client = world.connect(world.start("one"), "u", "phone").share("exact");
        frames.forEach(client.socket()::send);
        world.pass(ofSeconds(1));

        assertThat(client.answers())
                .hasSize(frames.size() + 1)
                .noneMatch(answer -> answer.path("code").asText().matches("internal|unavailable"));
        assertThat(client.closeCode()).isZero();
    }

    @Property(seed = "2", tries = 200)
    void answerEchoesAnyId(@ForAll("values") String id) {
        // Numbers are read as doubles, as in JavaScript, so one outside that range cannot be echoed.
        Assume.that(!id.equals("null") && !id.contains("1e999"));
        World world = new World(Map.of());
        Client client = world.connect(world.start("one"), "u", "phone");
        client.socket().send("{\"type\":\"heartbeat\",\"id\":" + id + "}");
        world.settle();

        assertThat(client.lastAnswer().get("id")).isEqualTo(Json.read(id, JsonNode.class));
    }

    /** Generates frames with one or two wrong fields, truncated frames, and random text. */
    @Provide
    Arbitrary<String> frames() {
        Arbitrary<String> valid = Arbitraries.of(
                "'type':'heartbeat'",
                "'type':'watch','users':['a']",
                "'type':'sharing','enabled':true",
                "'type':'location','latitude':1,'longitude':2",
                "'type':'token','token':'x'",
                "'type':'sharing','enabled':true,'forSeconds':1e999999999",
                "'id':1e9999999999");
        Arbitrary<String> field = Arbitraries.of(
                "type",
                "id",
                "state",
                "users",
                "enabled",
                "precision",
                "overrides",
                "forSeconds",
                "latitude",
                "longitude",
                "timestamp",
                "token");
        Arbitrary<String> shaped = Combinators.combine(valid, field, values())
                .as((start, name, value) -> "{" + Client.json(start) + ",\"" + name + "\":" + value + "}");
        return Arbitraries.oneOf(
                shaped,
                shaped,
                shaped.flatMap(frame ->
                        Arbitraries.integers().between(0, frame.length()).map(end -> frame.substring(0, end))),
                Arbitraries.strings());
    }

    @Provide
    Arbitrary<String> values() {
        Arbitrary<String> plain = Arbitraries.oneOf(
                Arbitraries.of(
                        "null",
                        "true",
                        "1e999",
                        "-0.0",
                        "1e-400",
                        "0.1000000000000000055511",
                        "123456789012345678901234567890",
                        "\"exact\"",
                        "\"away\"",
                        "\"\\ud800\"",
                        "\"-999999999-01-01T00:00:00Z\"",
                        "\"+999999999-12-31T23:59:59-18:00\"",
                        "\"0001-01-01T00:00:00Z\""),
                Arbitraries.doubles().map(Json::write),
                Arbitraries.strings().ofMaxLength(140).map(Json::write));
        return Arbitraries.oneOf(
                plain,
                plain,
                plain.list().ofMaxSize(3).map(List::toString),
                plain.map(value -> "{\"a\":" + value + "}"));
    }
}
