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
import dev.muster.core.testing.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks and the inbox index, beside and after a released node that knows of neither. */
@Tag("heavy")
class StrangersUpgradeTest {
    private static final int THREADS = 130;

    @AutoClose
    private final Site site = new Site();

    /** Latest first. */
    private final List<String> inbox = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"SQLite", "Cassandra"})
    void inboxIsRightWhicheverVersionWritesAndBlocksBeginWhenAllAreNew(String durable) {
        Site.Host old = onRedisAnd(durable).launchReleased("old");
        fill(old);
        String left = old.service().open("ada", "bo", "cy");
        old.service().send("DELETE", "/v1/threads/" + left + "/members/ada", "");

        Site.Host fresh = site.start("new");
        assertThat(as("ada", fresh).send("PUT", "/v1/users/ada/blocks/bo", "").status())
                .isEqualTo(409);
        writeThrough(old);
        writeThrough(fresh);
        String rejoined = fresh.service().open("ada", "bo", "cy");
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

        Site.Host back = site.launchReleased("back");
        writeThrough(back);
        await().untilAsserted(() -> assertThat(read(fresh)).isEqualTo(inbox));
        back.process().close();
        awaitIndexed(fresh);
    }

    @Test
    void releasedNodeThatHasTheDataFolderToItselfKeepsTheIndexRight() {
        try (Node first = site.startNode("first")) {
            fill(Site.Host.of(first));
            awaitIndexed(Site.Host.of(first));
        }
        Site.Host old = site.launchReleased("old");
        writeThrough(old);
        assertThat(read(old)).isEqualTo(inbox);
        old.process().close();

        Site.Host again = site.start("again");
        assertThat(read(again)).isEqualTo(inbox);
        assertThat(again.metric("muster_inbox_scans_total")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SQLite", "Cassandra"})
    void attachmentWorksBeforeANewNodeHasStartedAndErasesBlocksAfter(String durable) {
        Site.Host old = onRedisAnd(durable).launchReleased("old");
        fill(old);
        Attachment attachment = site.attach();
        Operator operator = attachment.operator(new Author("sre", ""));
        UserId ada = new UserId("ada");

        assertThat(attachment.inspector().threads(ada).join().threads())
                .map(line -> line.thread().value())
                .isEqualTo(inbox.subList(0, 100));
        assertThat(attachment.inspector().seenBy(ada, new UserId("bo")).join().presenceReason())
                .contains("not friends");
        assertThat(operator.erase(ada).join().complete()).isTrue();

        old.process().close();
        Site.Host fresh = site.start("new");
        await().until(() ->
                as("bo", fresh).send("PUT", "/v1/users/bo/blocks/cy", "").status() == 204);
        assertThat(operator.erase(new UserId("cy")).join().text()).doesNotContain("Blocks (durable): 0 before");
        assertThat(as("bo", fresh).get("/v1/users/bo/blocks").json().get("blocks"))
                .isEmpty();
    }

    private Site onRedisAnd(String durable) {
        site.on(SharedRedis.SINGLE.emptied().uri());
        return durable.equals("Cassandra") ? site.on(LocalCassandra.shared()) : site;
    }

    private void fill(Site.Host node) {
        IntStream.range(0, THREADS).forEach(i -> inbox.add(0, node.service().open("ada", "other" + i)));
    }

    /** A message to the oldest thread, and a new thread. */
    private void writeThrough(Site.Host node) {
        String oldest = inbox.remove(inbox.size() - 1);
        assertThat(as("ada", node)
                        .send("POST", "/v1/threads/" + oldest + "/messages", "{'clientId':'1','text':'hi'}")
                        .status())
                .isEqualTo(200);
        inbox.add(0, oldest);
        inbox.add(0, node.service().open("ada", "other" + inbox.size()));
    }

    /** Every reading must be right, also those before the index is in use. */
    private void awaitIndexed(Site.Host node) {
        await().until(() -> {
            long scans = node.metric("muster_inbox_scans_total");
            assertThat(read(node)).isEqualTo(inbox);
            return node.metric("muster_inbox_scans_total") == scans;
        });
    }

    private List<String> read(Site.Host node) {
        List<String> threads = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = as("ada", node)
                    .get("/v1/users/ada/threads?limit=50" + cursor)
                    .json();
            page.get("threads").forEach(line -> threads.add(line.get("thread").asText()));
            cursor = page.has("next") ? "&cursor=" + page.get("next").asText() : null;
        }
        return threads;
    }

    private static Http as(String user, Site.Host node) {
        return new Http(node.api(), Site.token(user));
    }
}
