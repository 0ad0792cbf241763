package dev.muster.core.node;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Ports;
import dev.muster.core.loop.Futures;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.testing.Acl;
import dev.muster.core.testing.Checkout;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.FeatureTour;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import dev.muster.core.text.Resources;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Different ways of setting up Redis: which ones work, and which are refused with an explanation. */
class RedisSetUpTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @Test
    void clusterIsFoundFromAListWhoseFirstSeedIsDown() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();

        deployment
                .on("redis://127.0.0.1:" + Ports.free() + ", " + redis.uri())
                .start("one")
                .connect("u", "phone");

        assertThat(deployment.muster("status").out()).contains("Redis Cluster");
    }

    @Test
    void listOfServersThatAreNoClusterIsRefused() {
        String address = SharedRedis.SINGLE.emptied().uri();

        assertThatThrownBy(() -> deployment.on(address + "," + address).startNode("one"))
                .hasMessageContainingAll("not a cluster", "redis-sentinel://");
    }

    @Test
    void hostNameMayHaveUnderscores() {
        int port = SharedRedis.SINGLE.emptied().ports().get(0);

        deployment
                .on("redis://app_redis_1")
                .set("redis.address-map", "app_redis_1:6379=127.0.0.1:" + port)
                .start("one")
                .connect("u", "phone");

        assertThat(deployment.muster("status").out()).contains("app_redis_1:6379");
    }

    @Test
    void serversThatAClusterAnnouncesAndThatCannotBeReachedAreNamed() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        Tunnel seed = deployment.own(new Tunnel(0, redis.ports().get(0)));
        int closed = Ports.free();
        deployment
                .on(seed.address())
                .set(
                        "redis.address-map",
                        redis.ports().stream()
                                .map(port -> "127.0.0.1:" + port + "=127.0.0.1:" + closed)
                                .collect(joining(",")));

        Cli status = deployment.muster("status");

        assertThat(status.code()).isEqualTo(3);
        assertThat(status.err())
                .contains(seed.address() + " answers", "redis.address-map")
                .contains(
                        redis.ports().stream().map(port -> "127.0.0.1:" + port).toList());
    }

    @Test
    void databaseNumberOnAClusterIsRefused() {
        deployment.on(SharedRedis.CLUSTER.emptied().uri() + "/1");

        assertThatThrownBy(() -> deployment.startNode("one"))
                .hasMessageContainingAll("is a cluster", "database", "redis.prefix");
    }

    @Test
    void serverWithoutTheCommandsOfRedis7IsRefused() {
        deployment.on(deployment
                .own(LocalRedis.single("--rename-command", "EVALSHA_RO", ""))
                .uri());

        assertThatThrownBy(() -> deployment.startNode("one")).hasMessageContaining("needs Redis 7.0 or later");
    }

    @Test
    void fullRedisIsNamedAndTheNodeGoesOnWhenItHasRoom() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        TestDeployment.Host node = deployment.on(redis.uri()).start("one");

        redis.on(redis.ports().get(0), server -> server.configSet("maxmemory", "1"));

        await().untilAsserted(
                        () -> assertThat(node.service().get("/readyz").body()).contains("Redis is full", "maxmemory"));
        assertThat(deployment.muster("status").out()).contains("Redis is full");
        assertThatThrownBy(() -> deployment.startNode("two")).hasMessageContaining("Redis is full");
        redis.on(redis.ports().get(0), server -> server.configSet("maxmemory", "0"));
        await().until(() -> node.service().get("/readyz").status() == 200);
        node.connect("u", "phone");
    }

    @Test
    void aclOfOnePrefixServesNodesThatStartTogether() throws IOException {
        useAclOfPrefix(deployment.own(LocalRedis.single()), "chat:");

        List<TestDeployment.Host> nodes = Futures.join(Futures.each(
                List.of("one", "two", "three"),
                name -> CompletableFuture.supplyAsync(() -> deployment.start(name), task -> new Thread(task).start())));

        FeatureTour.between(nodes.get(0), nodes.get(1), "a");
    }

    @Test
    void changeOfPrefixSaysWhichKeysItMustRead() throws IOException {
        LocalRedis redis = deployment.own(LocalRedis.single());
        deployment.on(redis.uri()).startNode("gone").close();
        useAclOfPrefix(redis, "chat:");

        assertThatThrownBy(() -> deployment.startNode("one")).hasMessageContainingAll("redis.prefix", "%R~muster:*");

        Acl.create(redis, "muster-node", aclOfPrefix("chat:") + " %R~muster:*");
        deployment.startNode("one").close();
        useAclOfPrefix(redis, "chat:");
        deployment.start("one").connect("u", "phone");
    }

    private void useAclOfPrefix(LocalRedis redis, String prefix) throws IOException {
        deployment
                .on(Acl.create(redis, "muster-node", aclOfPrefix(prefix)))
                .variable("MUSTER_REDIS_PASSWORD", Acl.PASSWORD)
                .set("redis.prefix", prefix);
    }

    private static String aclOfPrefix(String prefix) throws IOException {
        return Acl.inTheManual("muster-node").replace("~* &muster:*", "~" + prefix + "* &" + prefix + "muster:*");
    }

    /** Redis Cloud has no ROLE, and ElastiCache Serverless no WAIT or SLOWLOG. */
    @Test
    void nodeServesWithoutTheCommandsThatManagedServicesLack() {
        String[] without = Stream.of("ROLE", "WAIT", "SLOWLOG", "CONFIG", "KEYS", "CLUSTER")
                .flatMap(command -> Stream.of("--rename-command", command, ""))
                .toArray(String[]::new);
        deployment.on(deployment.own(LocalRedis.single(without)).uri());

        FeatureTour.between(deployment.start("one"), deployment.start("two"), "a");

        assertThat(deployment.muster("status").code()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aclOfTheManualIsAllThatANodeNeeds(boolean cluster) throws IOException {
        LocalRedis redis =
                deployment.own(cluster ? LocalRedis.cluster() : LocalRedis.single("--notify-keyspace-events", "Ex"));
        deployment
                .on(Acl.create(redis, "muster-node", Acl.inTheManual("muster-node")) + (cluster ? "" : "/1"))
                .variable("MUSTER_REDIS_PASSWORD", Acl.PASSWORD);
        Node leaving = deployment.startNode("one");
        TestDeployment.Host staying = deployment.start("two");

        FeatureTour.between(TestDeployment.Host.of(leaving), staying, "a");
        Http operator = staying.as(Role.OPERATOR);
        assertThat(operator.send("POST", "/v1/ops/users/a-bo/erase", "{'confirm':'a-bo'}")
                        .json()
                        .get("complete")
                        .asBoolean())
                .isTrue();
        assertThat(Stream.of("shards", "leases", "riders", "hexagons", "cells", "users/a-ada"))
                .allMatch(view -> operator.get("/v1/ops/" + view).status() == 200);
        assertThat(deployment.muster("sweep", "--apply").code()).isZero();
        leaving.close();

        assertThat(redis.ports().stream()
                        .flatMap(port -> redis.on(port, RedisCommands::aclLog).stream())
                        .map(denial -> denial.get("object")))
                .isEmpty();
    }

    @Test
    void aclOfANodeAllowsEveryCommandOfEveryScript() throws IOException {
        try (Stream<Path> scripts = Files.list(Checkout.ENGINE.resolve("resources/dev/muster/core/store/redis/lua"))) {
            List<String> called = scripts.flatMap(script -> Pattern.compile("call\\('([A-Z]+)'")
                            .matcher(Resources.text(RedisStore.class, "lua/" + script.getFileName()))
                            .results())
                    .map(found -> "+" + found.group(1).toLowerCase(Locale.ROOT))
                    .toList();

            assertThat(Acl.inTheManual("muster-node").split(" ", -1)).containsAll(called);
            assertThat(called).contains("+xreadgroup");
        }
    }
}
