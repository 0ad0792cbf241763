package dev.muster.core.nearby;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationHistoryTest {
    private static final String HISTORY = " /v1/users/{id}/history";
    private static final String ASK = "{'type':'sharing','enabled':true,'history':%s}";

    private World world;
    private World.Host node;
    private Client user;

    @ParameterizedTest
    @CsvSource({"0s,true,0", "1h,false,0", "1h,true,1"})
    void positionIsKeptOnlyIfTheDeploymentAndTheUserBothAsk(String allowed, boolean asks, long kept) {
        start(allowed).send(ASK, asks).at(1, 2);
        world.settle();

        assertThat(world.durable
                        .history()
                        .userData()
                        .count()
                        .apply(new UserId("user"))
                        .join())
                .isEqualTo(kept);
        assertThat(world.call(
                                node,
                                "PUT /v1/users/{id}/sharing",
                                Client.json("{'enabled':true,'history':%s}", asks),
                                "user")
                        .get("history")
                        .asBoolean())
                .isEqualTo(kept > 0);
    }

    @Test
    void eachPointExpiresOnItsOwnTime() {
        start("1m").send(ASK, true).at(1, 2);
        world.pass(ofSeconds(30));
        user.at(3, 4);
        world.pass(ofMillis(29_900));
        assertThat(latitudes()).containsExactly(1, 3);

        world.pass(ofMillis(100));
        assertThat(latitudes()).containsExactly(3);
        world.pass(ofSeconds(41));
        assertThat(world.durable
                        .history()
                        .userData()
                        .count()
                        .apply(new UserId("user"))
                        .join())
                .isZero();
    }

    @Test
    void durableStoreThatIsDownDelaysNoFixAndLosesNone() {
        start("1h").send(ASK, true);
        world.settle();
        world.conditions.durableStoreDown = true;
        user.at(1, 2);
        world.settle();
        assertThat(user.lastAnswer().has("nextMs")).isTrue();

        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(3));
        assertThat(latitudes()).containsExactly(1);
    }

    @Test
    void deletionTakesWhatWasStillWaitingToBeWritten() {
        start("1h").send(ASK, true).at(1, 2);
        world.settle();
        world.conditions.durableStoreDown = true;
        user.at(3, 4);
        world.settle();
        world.conditions.durableStoreDown = false;
        world.call(node, "DELETE" + HISTORY, "", "user");
        user.at(5, 6);
        world.pass(ofSeconds(3));

        assertThat(latitudes()).containsExactly(5);
    }

    @Test
    void pagesOverHttpAddUpToTheRange() {
        try (TestDeployment deployment = new TestDeployment().set("nearby.history", "1d")) {
            TestDeployment.Host host = deployment.start("one");
            Instant first = Instant.now().minus(ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
            Client phone = host.connect("user", "phone").send(ASK, true);
            IntStream.range(0, 7)
                    .forEach(i -> phone.send(
                            "{'type':'location','latitude':%s,'longitude':0,'timestamp':%s}", i, first.plusSeconds(i)));
            Http self = new Http(host.api(), TestDeployment.token("user"));
            await().until(() ->
                    self.get("/v1/users/user/history").json().get("points").size() == 7);

            List<JsonNode> latitudes = new ArrayList<>();
            for (String from =
                            first.plusSeconds(1).atOffset(ZoneOffset.ofHours(2)).toString();
                    !from.isEmpty(); ) {
                JsonNode page = self.get("/v1/users/user/history?limit=2&from=" + from + "&to=" + first.plusSeconds(5))
                        .json();
                latitudes.addAll(page.findValues("latitude"));
                from = page.path("next").asText();
            }
            assertThat(latitudes).map(JsonNode::asInt).containsExactly(1, 2, 3, 4, 5);
            assertThat(self.get("/v1/users/user/history?limit=1001").body()).contains("limit must be");
            assertThat(self.get("/v1/users/user/history?from=yesterday").body()).contains("from must be ISO 8601");
            assertThat(self.send("DELETE", "/v1/users/user/history", "").status())
                    .isEqualTo(204);
            assertThat(self.get("/v1/users/user/history").body()).isEqualTo("{\"points\":[]}");
        }
    }

    private Client start(String keptFor) {
        world = new World(Map.of("nearby.history", keptFor));
        node = world.start("one");
        user = world.connect(node, "user", "phone");
        return user;
    }

    private List<Integer> latitudes() {
        return world.call(node, "GET" + HISTORY, "", "user").findValues("latitude").stream()
                .map(JsonNode::asInt)
                .toList();
    }
}
