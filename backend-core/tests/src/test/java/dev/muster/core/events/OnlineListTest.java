package dev.muster.core.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.WebhookReceiver;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

class OnlineListTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @ParameterizedTest
    @NullSource
    @EnumSource(SharedRedis.class)
    void everyPageSizeListsEachOnlineOrAwayUserOnce(SharedRedis redis) {
        TestDeployment.Host node =
                deployment.on(redis == null ? null : redis.emptied().uri()).start("one");
        List<String> online =
                IntStream.range(0, 40).mapToObj(n -> "u{" + n + "}:é").toList();
        online.forEach(user -> node.connect(user, "phone"));
        node.connect(online.get(0), "laptop").watch("never seen");
        node.connect(online.get(1), "phone").become("away");
        node.connect("gone", "phone").socket().close();
        await().until(() -> node.service().presence("gone").has("lastSeen")
                && node.service().presence(online.get(1)).get("state").asText().equals("away"));

        for (int limit : List.of(1, 7, 1_000)) {
            List<JsonNode> listed = WebhookReceiver.listOnline(node.service(), limit);
            assertThat(listed)
                    .extracting(user -> user.get("user").asText())
                    .containsExactlyInAnyOrderElementsOf(online);
            assertThat(listed).contains(node.service().presence(online.get(1)));
        }
        assertThat(List.of("x", "e30", "%C3%A9"))
                .allMatch(cursor -> node.service()
                        .get("/v1/presence/online?cursor=" + cursor)
                        .body()
                        .contains("cursor must be"));
    }

    @Test
    void pageCostsTheSameAmongManyOfflineAccountsAndManyOnline() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        TestDeployment.Host node = deployment.on(redis.uri()).start("one");
        int port = redis.ports().get(0);
        redis.on(port, commands -> commands.eval("""
        for i = 1, 30000 do
          redis.call('HSET', 'account:{u' .. i .. '}', 'state', i % 10 == 0 and 'online' or 'offline', 'revision', i)
          if i % 10 == 0 then redis.call('SADD', 'user_devices:{u' .. i .. '}', 'phone') end
        end""", ScriptOutputType.VALUE));
        redis.on(port, RedisCommands::configResetstat);

        JsonNode page = node.service().get("/v1/presence/online?limit=20").json();

        assertThat(page.get("users")).hasSizeBetween(10, 20);
        String calls = redis.on(port, commands -> commands.info("commandstats"));
        assertThat(callsOf("scan", calls)).isBetween(1, 12);
        assertThat(callsOf("hgetall", calls))
                .as("the page's accounts, and the node's own few")
                .isBetween(10, 60);
    }

    private static int callsOf(String command, String statistics) {
        return Integer.parseInt(statistics.replaceFirst("(?s).*cmdstat_" + command + ":calls=(\\d+).*", "$1"));
    }
}
