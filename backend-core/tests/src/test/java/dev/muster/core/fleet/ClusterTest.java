package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Node processes on a real Redis Cluster and a real Cassandra. */
class ClusterTest {
    private final LocalRedis redis = SharedRedis.CLUSTER.emptied();

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().on(redis.uri()).on(LocalCassandra.shared());

    @Test
    void presenceAndNearbyCrossNodesAndLastSeenComesBackFromCassandra() {
        TestDeployment.Host one = deployment.start("one");
        TestDeployment.Host two = deployment.start("two");
        one.service().befriend("u", "friend");
        Client watcher =
                two.connect("u", "phone").watch("friend").share("exact").at(48.1, 11.5);
        await().until(() -> watcher.stateOf("friend").equals("offline"));
        Client friend = one.connect("friend", "phone").share("exact").at(48.11, 11.5);
        await().until(() -> watcher.stateOf("friend").equals("online")
                && watcher.nearby().containsKey("friend")
                && friend.nearby().containsKey("u"));

        JsonNode status = deployment.muster("status", "--json").json();
        assertThat(status.get("shards"))
                .extracting(server -> server.get("role").asText())
                .containsExactly("primary", "replica", "primary", "replica", "primary", "replica");
        assertThat(status.get("nodes"))
                .extracting(node ->
                        node.get("name").asText() + " " + node.get("state").asText())
                .containsExactly("one live", "two live");

        friend.socket().close();
        await().until(() -> watcher.stateOf("friend").equals("offline")
                && watcher.nearby().isEmpty()
                && one.metric("muster_last_seen_saved_total") == 1);
        SharedRedis.CLUSTER.emptied();
        await().untilAsserted(() -> assertThat(two.service().presence("friend").get("lastSeen"))
                .isEqualTo(watcher.sees("friend").get("lastSeen")));
    }

    @Test
    void killingEveryNodeLeavesGhostsThatASweepRepairs() {
        TestDeployment.Host node = deployment.launch("one");
        IntStream.range(0, 20).forEach(i -> node.connect("u" + i, "phone"));
        node.process().close();
        Instant killed = Instant.now();
        await().pollInterval(ofSeconds(1))
                .until(() -> deployment
                                .muster("sweep", "--json")
                                .json()
                                .at("/findings/ghost")
                                .asInt()
                        == 20);
        assertThat(deployment
                        .muster("user", "u7", "--json")
                        .json()
                        .at("/verdict/kind")
                        .asText())
                .isEqualTo("ghost");
        assertThat(deployment.muster("status", "--json").json().has("online")).isFalse();

        assertThat(deployment
                        .muster("sweep", "--apply", "--json")
                        .json()
                        .get("repaired")
                        .asInt())
                .isEqualTo(20);
        assertThat(deployment.muster("sweep", "--json").json().get("findings"))
                .allMatch(accounts -> accounts.asInt() == 0);
        assertThat(Instant.parse(deployment
                        .muster("user", "u7", "--json")
                        .json()
                        .get("lastSeen")
                        .asText()))
                .isBetween(killed.minus(TestDeployment.LEASE), killed);
    }
}
