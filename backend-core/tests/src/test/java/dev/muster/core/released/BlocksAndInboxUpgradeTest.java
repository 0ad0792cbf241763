package dev.muster.core.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Node;
import dev.muster.core.ops.Operator;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks and the inbox index, during and after an upgrade from a release that has neither. */
@Tag("heavy")
class BlocksAndInboxUpgradeTest {
    private static final int THREADS = 130;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    /** Latest first. */
    private final List<String> inbox = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"SQLite", "Cassandra"})
    void inboxIsRightWhicheverVersionWritesAndBlocksBeginWhenAllAreNew(String durable) {
        TestDeployment.Host old = onRedisAnd(durable).launchReleased("old");
        fill(old);
        String left = old.service().openThread("ada", "bo", "cy");
        old.service().send("DELETE", "/v1/threads/" + left + "/members/ada", "");

        TestDeployment.Host fresh = deployment.start("new");
        assertThat(as("ada", fresh).send("PUT", "/v1/users/ada/blocks/bo", "").status())
                .isEqualTo(409);
        writeThrough(old);
        writeThrough(fresh);
        String rejoined = fresh.service().openThread("ada", "bo", "cy");
        fresh.service().send("DELETE", "/v1/threads/" + rejoined + "/members/ada", "");
        assertThat(List.of(old, fresh)).map(this::read).containsOnly(inbox);
        old.service().send("PUT", "/v1/threads/" + rejoined + "/members/ada", "");
        inbox.add(0, rejoined);
        assertThat(List.of(old, fresh)).map(this::read).containsOnly(inbox);

        old.process().close();
        awaitIndexed(fresh);
        assertThat(as("ada", fresh).send("PUT", "/v1/users/ada/blocks/bo", "").status())
                .isEqualTo(204);
        writeThrough(fresh);
        awaitIndexed(fresh);

        TestDeployment.Host back = deployment.launchReleased("back");
        writeThrough(back);
        await().untilAsserted(() -> assertThat(read(fresh)).isEqualTo(inbox));
        back.process().close();
        awaitIndexed(fresh);
    }

    @Test
    void releasedNodeThatHasTheDataFolderToItselfKeepsTheIndexRight() {
        try (Node first = deployment.startNode("first")) {
            fill(TestDeployment.Host.of(first));
            awaitIndexed(TestDeployment.Host.of(first));
        }
        TestDeployment.Host old = deployment.launchReleased("old");
        writeThrough(old);
        assertThat(read(old)).isEqualTo(inbox);
        old.process().close();

        TestDeployment.Host again = deployment.start("again");
        assertThat(read(again)).isEqualTo(inbox);
        assertThat(again.metric("muster_inbox_scans_total")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SQLite", "Cassandra"})
    void attachmentWorksBeforeANewNodeHasStartedAndErasesBlocksAfter(String durable) {
        TestDeployment.Host old = onRedisAnd(durable).launchReleased("old");
        fill(old);
        Attachment attachment = deployment.attach();
        Operator operator = attachment.operator(new Author("sre", ""));
        UserId ada = new UserId("ada");

        assertThat(attachment.inspector().threads(ada).join().threads())
                .map(item -> item.thread().value())
                .isEqualTo(inbox.subList(0, 100));
        assertThat(attachment.inspector().seenBy(ada, new UserId("bo")).join().presenceReason())
                .contains("not friends");
        assertThat(operator.erase(ada).join().complete()).isTrue();

        old.process().close();
        TestDeployment.Host fresh = deployment.start("new");
        await().until(() ->
                as("bo", fresh).send("PUT", "/v1/users/bo/blocks/cy", "").status() == 204);
        assertThat(operator.erase(new UserId("cy")).join().text()).doesNotContain("Blocks (durable): 0 before");
        assertThat(as("bo", fresh).get("/v1/users/bo/blocks").json().get("blocks"))
                .isEmpty();
    }

    private TestDeployment onRedisAnd(String durable) {
        deployment.on(SharedRedis.SINGLE.emptied().uri());
        return durable.equals("Cassandra") ? deployment.on(LocalCassandra.shared()) : deployment;
    }

    private void fill(TestDeployment.Host node) {
        IntStream.range(0, THREADS).forEach(i -> inbox.add(0, node.service().openThread("ada", "other" + i)));
    }

    /** Sends a message to the oldest thread, and opens a new thread. */
    private void writeThrough(TestDeployment.Host node) {
        String oldest = inbox.remove(inbox.size() - 1);
        assertThat(as("ada", node)
                        .send("POST", "/v1/threads/" + oldest + "/messages", "{'clientId':'1','text':'hi'}")
                        .status())
                .isEqualTo(200);
        inbox.add(0, oldest);
        inbox.add(0, node.service().openThread("ada", "other" + inbox.size()));
    }

    /** Waits until the inbox index is in use. Every read of the inbox before that must be correct too. */
    private void awaitIndexed(TestDeployment.Host node) {
        await().until(() -> {
            long scans = node.metric("muster_inbox_scans_total");
            assertThat(read(node)).isEqualTo(inbox);
            return node.metric("muster_inbox_scans_total") == scans;
        });
    }

    private List<String> read(TestDeployment.Host node) {
        List<String> threads = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = as("ada", node)
                    .get("/v1/users/ada/threads?limit=50" + cursor)
                    .json();
            page.get("threads").forEach(item -> threads.add(item.get("thread").asText()));
            cursor = page.has("next") ? "&cursor=" + page.get("next").asText() : null;
        }
        return threads;
    }

    private static Http as(String user, TestDeployment.Host node) {
        return new Http(node.api(), TestDeployment.token(user));
    }
}
