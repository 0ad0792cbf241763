package dev.muster.core.cli;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The look-ups as their users meet them: over HTTP, and as commands by URL and straight on the stores. */
class LookupCommandsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void supportFindsAUserAndSeesWhenTheyWereConnected() {
        deployment.on(SharedRedis.SINGLE.emptied().uri()).set("presence.history", "1d");
        TestDeployment.Host node = deployment.start("one");
        // An attachment must learn the setting from the node.
        deployment.set("presence.history", "0s");
        Http support = node.as(Role.SUPPORT);
        node.service().send("PATCH", "/v1/users/ada/profile", "{'name':%s}", "Ada \u001b[2J Öst");
        node.service().befriend("ada", "bo", "cy", "di");
        Instant before = Instant.now().minusSeconds(1);
        Client phone = node.dial()
                .send("{'type':'hello','token':%s,'device':'phone','client':'ios/4.2'}", TestDeployment.token("ada"));
        await().until(phone::isWelcomed);

        await().untilAsserted(() -> assertThat(support.get("/v1/ops/search?q=%C3%B6S")
                        .json()
                        .at("/matches/0/user")
                        .asText())
                .isEqualTo("ada"));
        assertThat(deployment.muster("find", "ÖST").out()).contains("ada", "Ada ?[2J Öst");
        assertThat(deployment.muster("find", "nobody", "--json").json().get("matches"))
                .isEmpty();
        assertThat(deployment.muster("find", " ").code()).isEqualTo(2);
        assertThat(support.get("/v1/ops/search").status()).isEqualTo(400);
        assertThat(new Http(node.api(), TestDeployment.token("bo"))
                        .get("/v1/ops/search?q=a")
                        .status())
                .isEqualTo(403);

        JsonNode open = support.get("/v1/ops/users/ada/sessions").json().at("/sessions/0");
        assertThat(open.has("to")).isFalse();
        assertThat(open.get("client").asText()).isEqualTo("ios/4.2");
        phone.socket().close();
        await().until(() -> node.metric("muster_sessions_saved_total") == 1);
        assertThat(support.get("/v1/ops/users/ada/sessions?from=" + before)
                        .json()
                        .at("/sessions/0/cause")
                        .asText())
                .isEqualTo("closed");
        assertThat(support.get("/v1/ops/users/ada/sessions?from=yesterday").status())
                .isEqualTo(400);

        JsonNode then = deployment
                .muster("user", "ada", "--at", open.get("from").asText(), "--json")
                .json();
        assertThat(then.at("/at/connected").asBoolean()).isTrue();
        assertThat(then.at("/at/devices")).hasToString("[\"phone\"]");
        assertThat(then.at("/verdict/kind").asText()).isEqualTo("offline");
        assertThat(deployment.muster("user", "ada", "--at", before.toString()).out())
                .contains("Not connected");
        assertThat(byUrl(node, "user", "ada", "--at", before.toString()).out()).contains("Not connected");

        JsonNode page = support.get("/v1/ops/users/ada/friends?limit=2").json();
        assertThat(page.findValuesAsText("user")).containsExactly("bo", "cy");
        assertThat(support.get("/v1/ops/users/ada/friends?after="
                                + page.get("next").asText())
                        .json()
                        .findValuesAsText("user"))
                .containsExactly("di");

        String thread = node.service().openThread("ada", "bo");
        new Http(node.api(), TestDeployment.token("bo"))
                .send("POST", "/v1/threads/" + thread + "/messages", "{'clientId':'k','text':'private words'}");
        assertThat(byUrl(node, "user", "ada", "--thread", thread, "--seq", "1").out())
                .contains("Message 1 of 1", "by bo", "not pushed", "No node has threads.webhook set")
                .doesNotContain("private");
        assertThat(support.get("/v1/ops/users/ada/threads/" + thread + "/delivery?seq=x")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void usersOfTheFirstReleaseAreFoundOnceANodeHasStarted() throws IOException {
        try (InputStream released = getClass().getResourceAsStream("/dev/muster/core/released/format-1/muster.db")) {
            Files.copy(released, Files.createDirectories(deployment.data()).resolve("muster.db"));
        }
        assertThat(deployment.muster("find", "ada").err()).contains("yet to finish indexing");
        assertThat(deployment
                        .muster("user", "ada", "--at", Instant.now().toString())
                        .out())
                .contains("Not known");

        TestDeployment.Host node = deployment.start("one");
        await().until(() -> !node.as(Role.SUPPORT)
                .get("/v1/ops/search?q=a")
                .json()
                .get("indexing")
                .asBoolean());
        assertThat(Stream.of("ADA", "bo", "rid")
                        .map(text -> byUrl(node, "find", text, "--json")
                                .json()
                                .at("/matches/0/user")
                                .asText()))
                .containsExactly("ada", "bo", "rider");
    }

    @Test
    void timeBeforeHistoryWasTurnedOnIsNotKnown() {
        Instant whileOff;
        try (Node off = deployment.startNode("off")) {
            TestDeployment.Host.of(off).connect("ada", "phone");
            whileOff = Instant.now();
        }
        TestDeployment.Host on = deployment.set("presence.history", "7d").start("on");

        assertThat(byUrl(on, "user", "ada", "--at", whileOff.toString()).out())
                .contains("Not known: sessions go back only");
        assertThat(byUrl(on, "user", "ada", "--at", Instant.now().toString()).out())
                .contains("Not connected");
    }

    @Test
    void usersOfAnImportAreFoundWithNoNodeRunning() throws IOException {
        Path pairs = Files.writeString(deployment.folder().resolve("pairs.csv"), "user_id,friend_id\nada,bo\n");
        assertThat(deployment.muster("import", "friends", pairs.toString()).code())
                .isZero();

        assertThat(deployment.muster("find", "B", "--json").json().findValuesAsText("user"))
                .containsExactly("bo");
    }

    private static Cli byUrl(TestDeployment.Host node, String... command) {
        return Cli.run(
                Map.of("MUSTER_TOKEN", TestDeployment.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1))),
                Stream.concat(Stream.of(command), Stream.of("--url", node.api().toString()))
                        .toList());
    }
}
