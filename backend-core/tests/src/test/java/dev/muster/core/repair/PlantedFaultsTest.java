package dev.muster.core.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisAdvancedClusterCommands;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Faults written straight into a real Redis Cluster under the documented keys, and swept with no node alive. */
class PlantedFaultsTest {
    private final LocalRedis redis = SharedRedis.CLUSTER.emptied();

    @AutoClose
    private final TestDeployment deployment = new TestDeployment().on(redis.uri());

    private final RedisAdvancedClusterCommands<String, String> keys =
            deployment.own(RedisClusterClient.create(redis.uri())).connect().sync();

    @Test
    void keysAreAsDocumented() {
        deployment
                .set("presence.lease", "60s")
                .start("one")
                .connect("a{b}:c%", "my:phone")
                .become("away")
                .share("exact")
                .at(1, 2);
        String tag = "{a%7Bb%7D%3Ac%25}";
        await().until(() -> keys.exists("loc:" + tag) == 1);
        assertThat(keys.get("presence:" + tag + ":my%3Aphone")).isEqualTo("away");
        assertThat(keys.pttl("presence:" + tag + ":my%3Aphone")).isBetween(1L, 60_000L);
        assertThat(keys.get("ws_location:" + tag + ":my%3Aphone")).matches("one@\\d+/\\d+");
        assertThat(keys.smembers("user_devices:" + tag)).containsExactly("my:phone");
        assertThat(keys.hget("account:" + tag, "revision")).matches("\\d{16}");
    }

    @Test
    void eachFindingIsCountedByADryRunAndGoneAfterApplying() {
        deployment.startNode("gone").close();
        keys.hset("account:{ghost}", Map.of("state", "online", "revision", "5"));
        account("hidden");
        keys.hset("account:{hidden}", "state", "offline");
        account("orphan");
        keys.sadd("user_devices:{orphan}", "lapsed");
        account("dead-route");
        keys.set("ws_location:{dead-route}:phone", "dead@1/1", SetArgs.Builder.ex(600));
        account("immortal");
        keys.persist("presence:{immortal}:phone");
        keys.hset(
                "account:{unsaved}",
                Map.of(
                        "state",
                        "offline",
                        "revision",
                        "5",
                        "last_seen",
                        "1577836800000",
                        "last_seen_device",
                        "phone",
                        "unsaved",
                        "1"));
        keys.sadd("watchers:{stale-watcher}", "dead@1");
        account("unsent");
        keys.hset("account:{unsent}", "unsent:" + keys.hget("account:{unsent}", "revision"), "1");
        account("healthy");
        keys.set("another-program's key", "kept");

        for (Finding finding : Finding.values()) {
            assertThat(deployment
                            .muster("user", finding.word(), "--json")
                            .json()
                            .at("/verdict/kind")
                            .asText())
                    .isEqualTo(finding == Finding.UNSENT ? "live" : finding.word());
        }
        for (String mode : List.of("--intensity=low", "--intensity=high", "--apply")) {
            JsonNode report = deployment.muster("sweep", "--json", mode).json();
            assertThat(report.get("findings"))
                    .as(report.toString())
                    .hasSize(8)
                    .allMatch(accounts -> accounts.asInt() == 1);
            assertThat(report.get("checked").asInt()).isEqualTo(9);
            assertThat(report.get("repaired").asInt()).isEqualTo(mode.equals("--apply") ? 8 : 0);
        }
        assertThat(deployment.muster("sweep", "--json").json().get("findings"))
                .allMatch(accounts -> accounts.asInt() == 0);
        assertThat(keys.hget("account:{hidden}", "state")).isEqualTo("online");
        assertThat(keys.get("another-program's key")).isEqualTo("kept");
        keys.del("account:{unsaved}");
        assertThat(deployment
                        .muster("user", "unsaved", "--json")
                        .json()
                        .get("lastSeen")
                        .asText())
                .isEqualTo("2020-01-01T00:00:00Z");
    }

    @Test
    void leaseThatNoAccountListsIsFoundByItsKey() {
        deployment.startNode("gone").close();
        lease("stray");
        assertThat(deployment
                        .muster("sweep", "--apply", "--json")
                        .json()
                        .at("/findings/hidden")
                        .asInt())
                .isEqualTo(1);
        assertThat(deployment
                        .muster("user", "stray", "--json")
                        .json()
                        .get("state")
                        .asText())
                .isEqualTo("online");
    }

    @Test
    void expiryEventSettlesALeaseThatNoNodeHolds() {
        LocalRedis withEvents = SharedRedis.SINGLE.emptied();
        int port = withEvents.ports().get(0);
        deployment.on(withEvents.uri()).start("one");
        await().until(() ->
                withEvents.on(port, server -> !server.pubsubChannels().isEmpty()));
        withEvents.on(
                port,
                server -> server.hset("account:{u}", Map.of("state", "online", "revision", "5"))
                        + server.sadd("user_devices:{u}", "phone")
                        + server.set("presence:{u}:phone", "online", SetArgs.Builder.px(50)));
        await().until(() -> withEvents
                .on(port, server -> server.hget("account:{u}", "state"))
                .equals("offline"));
    }

    private void account(String user) {
        keys.hset("account:{" + user + "}", Map.of("state", "online", "revision", "5"));
        keys.sadd("user_devices:{" + user + "}", "phone");
        lease(user);
    }

    private void lease(String user) {
        keys.set("presence:{" + user + "}:phone", "online", SetArgs.Builder.ex(600));
    }
}
