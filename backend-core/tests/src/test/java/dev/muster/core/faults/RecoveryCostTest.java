package dev.muster.core.faults;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.auth.Role;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.ReconnectingClients;
import dev.muster.core.testing.RedisCommandStats;
import dev.muster.core.testing.TestDeployment;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** What a fault that loses nothing costs a real Redis, and that a loss which only a restart betrays is still noticed. */
class RecoveryCostTest {
    private static final int USERS = 200;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment()
            .set("presence.audience", "anyone")
            .set("presence.heartbeat", "60s")
            .set("presence.lease", "120s")
            .set("fleet.lease", "4s")
            .set("repair.every", "0s");

    private LocalRedis redis;
    private TestDeployment.Host one;
    private TestDeployment.Host two;
    private ReconnectingClients clients;
    private Client watcher;

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    /** The freeze outlasts a command's timeout, the wait before a silent connection is closed, and the nodes' own leases. */
    @Test
    @Execution(CONCURRENT)
    void frozenRedisThatLostNothingIsNeitherRestoredNorReadAgain() {
        start(deployment::start);
        RedisCommandStats.reset(redis);
        server().freeze();
        clients.users().forEach(user -> clients.client(user).send("{'type':'heartbeat'}"));
        await().until(() -> one.metric("muster_shards_away") == 1);
        await().during(ofSeconds(5)).until(() -> one.metric("muster_shards_away") == 1);
        server().thaw();
        await().until(() -> two.service().get("/v1/users/nobody/presence").status() == 200);

        nothingIsReadOrWrittenForAUser(ofSeconds(2));
        assertThat(RedisCommandStats.counts(redis).get("getex")).as("renewals").isGreaterThanOrEqualTo(2L * USERS);
        clients.client("u0").become("away");
        await().until(() -> watcher.stateOf("u0").equals("away"));
    }

    @Test
    @Execution(CONCURRENT)
    void emptyNodeThatLeavesCostsTheOthersNothing() {
        start(deployment::start);
        Node empty = deployment.startNode("empty");
        await().until(() -> nodesListed() == 3);
        RedisCommandStats.reset(redis);

        empty.close();
        await().until(() -> nodesListed() == 2);

        nothingIsReadOrWrittenForAUser(ofSeconds(5));
    }

    /** The server restarts from a snapshot that has the markers as they are, but not one lease. */
    @Test
    @Execution(CONCURRENT)
    void restartThatLosesOnlyWritesNewerThanTheMarkersIsStillRestored() {
        start(deployment::launch);
        int port = redis.ports().get(0);
        List.of(one, two).forEach(node -> node.process().freeze());
        redis.on(port, server -> server.del("presence:{u0}:phone") + server.save());
        server().close();
        redis.restart(port);
        List.of(one, two).forEach(node -> node.process().thaw());

        await().until(() -> redis.on(port, server -> server.exists("presence:{u0}:phone")) == 1);
        await().untilAsserted(() ->
                assertThat(two.as(Role.SUPPORT).get("/v1/ops/events").body()).contains("lost data"));
    }

    private void start(Function<String, TestDeployment.Host> node) {
        redis = deployment.own(LocalRedis.single());
        deployment.on(redis.uri());
        one = node.apply("one");
        two = node.apply("two");
        clients = deployment.own(new ReconnectingClients(USERS, one));
        watcher = clients.watchFrom(two).apply("u0");
        await().until(() -> one.metric("muster_backlog") + two.metric("muster_backlog") == 0);
    }

    private ChildProcess server() {
        return redis.process(redis.ports().get(0));
    }

    private int nodesListed() {
        return redis.on(redis.ports().get(0), server -> server.hlen("muster:{fleet}:members"))
                .intValue();
    }

    /** Every script on a user runs {@code SMEMBERS}. The test's own reads and the nodes' samples run a few. */
    private void nothingIsReadOrWrittenForAUser(Duration time) {
        await().during(time).untilAsserted(() -> {
            assertThat(List.of(one, two))
                    .allSatisfy(node -> assertThat(List.of("restores", "rereads", "subscription_gaps", "sweeps"))
                            .map(name -> node.metric("muster_" + name + "_total"))
                            .containsOnly(0L));
            assertThat(RedisCommandStats.counts(redis).getOrDefault("smembers", 0L))
                    .isLessThan(USERS);
        });
    }
}
