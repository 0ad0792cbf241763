package dev.muster.core.gateway;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Level;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests each limit at its default value: exactly at the limit, and then one over. */
class LimitsTest {
    private final World world = new World(Map.of("limits.connections", "40"));
    private final World.Host host = world.start("one");

    @Test
    void watchListHoldsFiveHundredUsers() {
        Client client = world.connect(host, "u", "phone").watch(users(500));
        world.pass(ofSeconds(1));
        assertThat(client.frames("presence").get(0).get("users")).hasSize(500);

        client.watch(users(501));
        world.settle();
        assertThat(client.lastAnswer().toString()).contains("limit_exceeded", "500", "limits.watch");
        assertThat(host.engine().telemetry().level(Level.WATCHED_USERS)).isEqualTo(500);
    }

    @Test
    void queryHoldsFiveHundredUsers() {
        IntFunction<JsonNode> query = count ->
                world.call(host, "POST /v1/presence/query", Client.json("{'users':%s}", List.of(users(count))));
        assertThat(query.apply(500).get("users")).hasSize(500);
        assertThatThrownBy(() -> query.apply(501)).hasMessageContainingAll("500", "limits.watch");
    }

    @Test
    void burstIsTwoHundredFramesAndThenFiftyComeEachSecond() {
        Client client = world.connect(host, "u", "phone");
        for (int allowed : List.of(200, 50)) {
            int before = client.answers().size();
            IntStream.rangeClosed(0, allowed).forEach(i -> client.send("{'type':'heartbeat'}"));
            world.pass(ofMillis(1_001));

            assertThat(client.answers().subList(before, before + allowed))
                    .allMatch(answer -> answer.get("type").asText().equals("ok"));
            assertThat(client.lastAnswer().toString())
                    .contains("rate_limited", "limits.frame-rate", "limits.frame-burst");
        }
        assertThat(client.closeCode()).isZero();
    }

    @Test
    void userHasThirtyTwoDevicesAndEachMayStillReconnect() {
        assertThat(IntStream.range(0, 32).mapToObj(i -> world.connect(host, "u", "device " + i)))
                .allMatch(Client::isWelcomed);

        Client oneMore = world.connect(host, "u", "device 32");
        assertThat(oneMore.isWelcomed()).isFalse();
        assertThat(oneMore.closeReason()).contains("32", "limits.devices");
        assertThat(world.connect(host, "u", "device 0").isWelcomed()).isTrue();
    }

    @Test
    void userHasFiveThousandFriendsFromEitherSide() {
        String befriend = "PUT /v1/users/{id}/friends/{other}";
        world.befriend("u", users(4_999));
        world.call(host, befriend, "", "u", "last");
        world.call(host, befriend, "", "u", "last");

        assertThatThrownBy(() -> world.call(host, befriend, "", "u", "more"))
                .hasMessageContainingAll("5000", "limits.friends");
        assertThatThrownBy(() -> world.call(host, befriend, "", "more", "u")).hasMessageContaining("limits.friends");
        assertThat(world.call(host, "GET /v1/users/{id}/friends", "", "u").get("friends"))
                .hasSize(5_000);
    }

    @Test
    void fullNodeSaysToTryLaterUntilAConnectionLeaves() {
        List<Client> clients = Arrays.stream(users(40))
                .map(user -> world.connect(host, user, "phone"))
                .toList();
        assertThat(clients).allMatch(Client::isWelcomed);

        Client oneMore = world.connect(host, "late", "phone");
        assertThat(oneMore.closeCode()).isEqualTo(1013);
        assertThat(oneMore.closeReason()).contains("40", "limits.connections");
        clients.get(0).socket().close();
        assertThat(world.connect(host, "late", "phone").isWelcomed()).isTrue();
    }

    @Test
    void fixMayBeTwoHoursOld() {
        Function<Duration, JsonNode> ping = age -> world.call(
                host,
                "PATCH /v1/riders/{id}",
                Client.json(
                        "{'status':'offline','timestamp':%s}", world.time.now().minus(age)),
                "r");

        assertThat(ping.apply(ofHours(2).minusSeconds(1)).get("accepted").asBoolean())
                .isTrue();
        assertThatThrownBy(() -> ping.apply(ofHours(2).plusSeconds(1)))
                .hasMessageContainingAll("timestamp", "2 h", "limits.fix-age");
    }

    @Test
    void searchGivesAHundredRidersWithinFiftyKilometres() {
        Arrays.stream(users(101))
                .forEach(rider -> world.call(
                        host, "PATCH /v1/riders/{id}", "{'status':'online','latitude':0.4,'longitude':0}", rider));
        Function<String, JsonNode> search =
                query -> world.call(host, "GET /v1/dispatch/nearest?latitude=0&longitude=0&" + query, "");

        assertThat(search.apply("limit=100&radius=50000").get("riders")).hasSize(100);
        assertThatThrownBy(() -> search.apply("limit=101")).hasMessageContainingAll("100", "limits.nearest");
        assertThatThrownBy(() -> search.apply("radius=50001"))
                .hasMessageContainingAll("50000", "limits.nearest-radius");
    }

    @Test
    void groupHasFiveThousandMembersAndAMessageEightKibibytes() {
        IntFunction<JsonNode> open =
                count -> world.call(host, "POST /v1/threads", Client.json("{'members':%s}", List.of(users(count))));
        String thread = open.apply(5_000).get("thread").asText();
        Client client = world.connect(host, "u0", "phone")
                .say(thread, "1", "é".repeat(4_096))
                .say(thread, "2", "é".repeat(4_096) + "x");
        world.settle();

        assertThat(client.answers().toString()).contains("\"seq\":1", "8192", "limits.text");
        assertThatThrownBy(() -> open.apply(5_001)).hasMessageContainingAll("5000", "limits.members");
        assertThatThrownBy(() -> world.call(host, "PUT /v1/threads/{t}/members/{id}", "", "more", thread))
                .hasMessageContaining("limits.members");
    }

    private static String[] users(int count) {
        return IntStream.range(0, count).mapToObj(i -> "u" + i).toArray(String[]::new);
    }
}
