package dev.muster.core.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.muster.core.auth.Role;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Health and what explains it, as an operator reaches them on real nodes and a real Redis. */
class MonitoringTest {
    private static final String WEBHOOK_SECRET = "whsec_" + Base64.getEncoder().encodeToString(new byte[24]);

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("presence.lease", "60s").set("fleet.lease", "10s");

    @Test
    void commandRouteMetricsAndAlertAgree() throws IOException {
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer chat = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        chat.createContext("/", exchange -> {
            posts.add(exchange.getRequestHeaders().getFirst("webhook-signature") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
        });
        chat.start();
        deployment.own(() -> chat.stop(0));
        TestDeployment.Host node = deployment
                .set("alerts.webhook", "http://127.0.0.1:" + chat.getAddress().getPort())
                .variable("MUSTER_WEBHOOK_SECRET", WEBHOOK_SECRET)
                .start("one");
        Client flooder = node.connect("flooder", "phone");
        await().untilAsserted(() -> assertThat(deployment.muster("status", "--check"))
                .satisfies(healthy -> {
                    assertThat(healthy.code()).isZero();
                    assertThat(healthy.out()).contains("Healthy: 1 node is serving 1 connection on the memory store.");
                }));

        IntStream.range(0, 1_000).forEach(i -> flooder.become("online"));
        await().until(() -> !posts.isEmpty());

        JsonNode health = node.as(Role.SUPPORT).get("/v1/ops/health").json();
        Cli checked = deployment.muster("status", "--check", "--json");
        assertThat(health.at("/findings/0/kind").asText()).isEqualTo("user-flooding");
        assertThat(checked.code()).isOne();
        assertThat(Json.read(checked.out(), JsonNode.class).at("/health/findings/0/kind"))
                .isEqualTo(health.at("/findings/0/kind"));
        assertThat(deployment.muster("status"))
                .matches(plain -> plain.code() == 0 && plain.out().contains("WARNING: One user is flooding one"));
        assertThat(posts.get(0))
                .startsWith("v1,")
                .contains("{\"text\":\"muster, warning: One user is flooding one", "\"incident\":{\"id\":");
        assertThat(List.of(
                        "muster_loop_lag_seconds_count",
                        "muster_store_latency_seconds_count",
                        "muster_http_time_seconds_count",
                        "muster_health_level",
                        "jvm_threads_live_threads"))
                .allMatch(metric -> node.metric(metric) > 0);
        await().untilAsserted(() -> assertThat(deployment.muster("events").out())
                .containsSubsequence("node-started", "incident", "One user is flooding"));
    }

    @Test
    void eventsFindsAUsersAuditEntriesAndKeepsAReasonOnOneLine() {
        deployment.start("one");
        deployment.muster("withdraw", "ada", "--reason", "lost\u001b[2J phone");
        deployment.muster("withdraw", "bo");

        assertThat(deployment.muster("events", "--user", "ada").out().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("audit", "phone")
                .doesNotContain("\u001b");
        assertThat(deployment.muster("events", "--audit", "--json").json().get("events"))
                .hasSize(2);
        assertThat(deployment
                        .muster("events", "--since", "1h", "--from", "2030-01-01T00:00:00Z")
                        .err())
                .contains("not both");
    }

    @Test
    void mismatchedAndUnsafeSettingsAreFoundButAnotherSpellingIsNot() throws IOException {
        Prerequisites.redis();
        deployment.on(deployment.own(LocalRedis.single()).uri()).start("one");
        Path keys = Files.writeString(deployment.folder().resolve("keys.json"), "{\"keys\":[]}");
        deployment
                .set("presence.lease", "1m")
                .set("nearby.radius", 4_000)
                .set("tokens.jwks", keys)
                .start("two");

        assertThat(deployment.attach().inspector().monitoring().health().join().findings())
                .filteredOn(finding ->
                        finding.kind() == FindingKind.SETTINGS_DIFFER || finding.kind() == FindingKind.UNSAFE_TOKENS)
                .map(finding -> finding.text().replaceFirst(", so .*", ""))
                .containsExactly(
                        "tokens.issuer is not set",
                        "tokens.role-claim is not set",
                        "The nodes disagree on nearby.radius: 4000 on two; 5000 on one.");
    }

    @Test
    void shardNamesItsFamiliesOfKeysAndItsSlowScriptsButNoUser() {
        Prerequisites.redis();
        LocalRedis redis = deployment.own(LocalRedis.single());
        TestDeployment.Host node = deployment.on(redis.uri()).start("one");
        int port = redis.ports().get(0);
        IntStream.range(0, 20).forEach(i -> node.connect("secret-" + i, "phone"));
        redis.on(port, server -> server.set("secret-of-another-app", "x".repeat(1_000_000)));
        redis.on(port, server -> server.configSet("slowlog-log-slower-than", "0"));

        Http support = node.as(Role.SUPPORT);
        KeyFamilies sample = Json.read(
                support.get("/v1/ops/shards/127.0.0.1:" + port + "/keys").body(), KeyFamilies.class);
        assertThat(sample.families().get(0))
                .matches(largest -> largest.name().equals("(not Muster's)") && largest.bytes() > 1_000_000);
        assertThat(sample.families())
                .filteredOn(family -> family.name().equals("presence"))
                .singleElement()
                .extracting(KeyFamilies.Family::keys)
                .isEqualTo(20L);
        assertThat(Json.write(sample))
                .contains("muster:connections", "muster:reports")
                .doesNotContain("secret");
        assertThat(support.get("/v1/ops/shards/nowhere:1/keys").status()).isEqualTo(404);
        await().untilAsserted(() -> {
            support.get("/v1/ops/users/secret-1");
            assertThat(support.get("/v1/ops/shards").body())
                    .containsPattern("EVALSHA(_RO)? [a-z-]+\"")
                    .doesNotContain("secret");
        });
    }
}
