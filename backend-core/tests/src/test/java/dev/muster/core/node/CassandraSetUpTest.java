package dev.muster.core.node;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Ports;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cassandra under production conditions: concurrent starts, datacenters, tombstones and skewed clocks. */
class CassandraSetUpTest {
    private static final int PAST_THE_TOMBSTONE_LIMIT = 34_000;

    private final LocalCassandra cassandra = LocalCassandra.shared();

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().on(SharedRedis.SINGLE.emptied().uri()).on(cassandra);

    private final String keyspace = deployment.setting("cassandra.keyspace");

    @Test
    void nodesThatStartTogetherCreateEachTableOnceAndLaterOnesNone() {
        Tunnel tunnel = deployment.own(new Tunnel(0, cassandra.port()));
        StringBuffer sent = tunnel.record();
        deployment.cassandra(tunnel.address()).set("cassandra.replication", 1);

        Futures.join(Futures.each(
                List.of("one", "two", "three"),
                name -> CompletableFuture.supplyAsync(
                        () -> deployment.startNode(name), task -> new Thread(task).start())));
        deployment.startNode("later");

        assertThat(Pattern.compile("CREATE \\w+ IF NOT EXISTS \\w+")
                        .matcher(sent)
                        .results()
                        .map(MatchResult::group))
                .contains("CREATE TABLE IF NOT EXISTS profiles")
                .doesNotHaveDuplicates();
        assertThat(cassandra
                        .session(deployment)
                        .execute("SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?", keyspace)
                        .one()
                        .getObject(0))
                .isEqualTo(Map.of("class", "org.apache.cassandra.locator.NetworkTopologyStrategy", "datacenter1", "1"));
    }

    @Test
    void serversMayBeListedAndADatacenterThatTheyLackIsNamed() {
        deployment
                .cassandra("127.0.0.1:" + Ports.free() + ", " + cassandra.address())
                .set("cassandra.datacenter", "datacenter1")
                .startNode("one");
        assertThatThrownBy(() -> deployment.set("cassandra.datacenter", "dc9").startNode("two"))
                .hasMessageContainingAll("cassandra.datacenter", "dc9", "datacenter1");
    }

    /**
     * The other node is only an entry in the registry, because the test server has one datacenter. A node of the latest
     * release names no datacenter.
     */
    @ParameterizedTest
    @CsvSource({"datacenter=datacenter1, true", "datacenter=dc2, false", "'', false"})
    void conditionalWritesStayInTheDatacenterIfEveryNodeUsesIt(String otherNode, boolean isLocal) {
        RedisCommands<String, String> keys =
                deployment.own(RedisClient.create(deployment.redis())).connect().sync();
        keys.hset("muster:{fleet}:members", "other@1", Clock.micros(Instant.now()) + " 600000 600000 0");
        keys.hset("muster:{fleet}:capabilities", "other@1", otherNode);
        Tunnel tunnel = deployment.own(new Tunnel(0, cassandra.port()));
        StringBuffer sent = tunnel.record();

        deployment.cassandra(tunnel.address()).startNode("one");

        // The stamp's statement ends with the format, the page size, and any serial consistency but SERIAL.
        String ending = "muster\0\0\0\4\0\0\0\1\0\0\u0013\u0088";
        assertThat(sent).contains(ending);
        assertThat(sent.toString().contains(ending + "\0" + (char) ConsistencyLevel.LOCAL_SERIAL.getProtocolCode()))
                .isEqualTo(isLocal);
        keys.hdel("muster:{fleet}:capabilities", "other@1");
        assertThat(keys.hvals("muster:{fleet}:capabilities"))
                .singleElement()
                .asString()
                .endsWith(" datacenter=datacenter1");
    }

    @Test
    @Tag("heavy")
    void historyAndTheTimelineAreReadAndErasedPastTheTombstoneLimit() {
        TestDeployment.Host node = deployment.set("nearby.history", "30d").start("one");
        CqlSession admin = cassandra.session(deployment);
        Instant start = Instant.now().minus(ofDays(1));
        insert(
                admin,
                PAST_THE_TOMBSTONE_LIMIT,
                "location_history (user_id, at, latitude, longitude, expires) VALUES ('u', ?, 1, 1, 0)",
                start);
        insert(
                admin,
                3 * PAST_THE_TOMBSTONE_LIMIT,
                "archive (series, bucket, at, id, body) VALUES ('fences', 0, ?, 'x', '')",
                start);
        Client user = node.connect("u", "phone")
                .send("{'type':'sharing','enabled':true,'history':true}")
                .at(2, 3);
        await().until(() -> user.answers().size() == 2);
        await().untilAsserted(() -> assertThatThrownBy(
                        () -> admin.execute("SELECT * FROM " + keyspace + ".location_history WHERE user_id = 'u'"))
                .isInstanceOf(ReadFailureException.class));
        await().untilAsserted(() -> assertThatThrownBy(() ->
                        admin.execute("SELECT * FROM " + keyspace + ".archive WHERE series = 'fences' AND bucket = 0"))
                .isInstanceOf(ReadFailureException.class));

        Http.Answer history = node.service().get("/v1/users/u/history");
        assertThat(history.json().path("points")).as(history.body()).hasSize(1);
        deployment.startNode("reads-the-fences");
        JsonNode receipt =
                deployment.muster("erase", "u", "--confirm", "u", "--json").json();

        assertThat(receipt.get("complete").asBoolean()).as(receipt.toString()).isTrue();
        assertThat(receipt.findValues("problem")).isEmpty();
    }

    @Test
    @Tag("heavy")
    void writeOfANodeWhoseClockIsAheadOutranksNoLaterOne() {
        TestDeployment.Host right = deployment.start("right");
        ChildProcess faketime = deployment.own(ChildProcess.start(
                List.of("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"),
                Map.of(),
                deployment.folder().resolve("faketime.log")));
        TestDeployment.Host ahead = deployment
                .variable(
                        "LD_PRELOAD",
                        faketime.awaitOutput("(\\S+)\\R", ofMinutes(1)).group(1))
                .variable("FAKETIME", "+5m")
                .variable("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                .variable("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                .launch("ahead");
        assertThat(right.as(Role.OPERATOR).get("/v1/ops/fleet").json().findValuesAsText("startedAt").stream()
                        .map(Instant::parse))
                .anyMatch(started -> started.isAfter(Instant.now().plus(ofMinutes(3))));
        ahead.service().befriend("u", "v");
        ahead.service().send("PATCH", "/v1/users/u/profile", "{'invisible':false}");

        right.service().send("DELETE", "/v1/users/u/friends/v", "");
        right.service().send("PATCH", "/v1/users/u/profile", "{'invisible':true}");

        assertThat(right.service().get("/v1/users/u/friends").json().get("friends"))
                .isEmpty();
        assertThat(right.service()
                        .get("/v1/users/u/profile")
                        .json()
                        .get("invisible")
                        .asBoolean())
                .isTrue();
    }

    @Test
    @Tag("heavy")
    void serverOfAnotherDeploymentBehindTheSameAddressIsSentNoWrite() {
        LocalCassandra foreign = deployment.own(new LocalCassandra(""));
        deployment
                .own(new TestDeployment())
                .on(deployment.redis() + "/1")
                .cassandra(foreign.address())
                .set("cassandra.keyspace", keyspace)
                .startNode("gone")
                .close();
        Tunnel tunnel = deployment.own(new Tunnel(0, cassandra.port()));
        Http api = deployment.cassandra(tunnel.address()).start("one").service();
        api.befriend("u", "v");
        Supplier<Integer> write =
                () -> api.send("PUT", "/v1/users/u/friends/w", "").status();
        StringBuffer sent = tunnel.record();

        tunnel.pointAt(foreign.port());

        await().pollInterval(ofMillis(250))
                .until(() -> write.get() == 204 || sent.toString().split("FROM deployment", -1).length > 5);
        assertThat(foreign.session(deployment)
                        .execute("SELECT * FROM " + keyspace + ".friends")
                        .all())
                .isEmpty();
        tunnel.pointAt(cassandra.port());
        await().until(() -> write.get() == 204);
    }

    /** Inserts rows dated half a second apart. They expire after a second, and become tombstones. */
    private void insert(CqlSession admin, int rows, String into, Instant start) {
        PreparedStatement insert = admin.prepare("INSERT INTO " + keyspace + "." + into + " USING TTL 1");
        for (List<Integer> some :
                Futures.batches(IntStream.range(0, rows).boxed().toList(), 1_000)) {
            admin.execute(BatchStatement.newInstance(BatchType.UNLOGGED)
                    .addAll(some.stream()
                            .map(i -> insert.bind(start.plusMillis(500L * i)))
                            .toList())
                    .setTimeout(ofMinutes(1)));
        }
    }
}
