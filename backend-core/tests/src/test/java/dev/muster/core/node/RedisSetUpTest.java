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
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Journey;
import dev.muster.core.testing.Needs;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.Site;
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

/** Redis as other people set it up: what works, and what is refused with its cause. */
class RedisSetUpTest {
    @AutoClose
    private final Site site = new Site();

    @BeforeAll
    static void needsRedis() {
        Needs.redis();
    }

    @Test
    void clusterIsFoundFromAListWhoseFirstSeedIsDown() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();

        site.on("redis://127.0.0.1:" + Ports.free() + ", " + redis.uri())
                .start("one")
                .connect("u", "phone");

        assertThat(site.muster("status").out()).contains("Redis Cluster");
    }

    @Test
    void listOfServersThatAreNoClusterIsRefused() {
        String address = SharedRedis.SINGLE.emptied().uri();

        assertThatThrownBy(() -> site.on(address + "," + address).startNode("one"))
                .hasMessageContainingAll("not a cluster", "redis-sentinel://");
    }

    @Test
    void hostNameMayHaveUnderscores() {
        int port = SharedRedis.SINGLE.emptied().ports().get(0);

        site.on("redis://app_redis_1")
                .set("redis.address-map", "app_redis_1:6379=127.0.0.1:" + port)
                .start("one")
                .connect("u", "phone");

        assertThat(site.muster("status").out()).contains("app_redis_1:6379");
    }

    @Test
    void serversThatAClusterAnnouncesAndThatCannotBeReachedAreNamed() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        Tunnel seed = site.own(new Tunnel(0, redis.ports().get(0)));
        int closed = Ports.free();
        site.on(seed.address())
                .set(
                        "redis.address-map",
                        redis.ports().stream()
                                .map(port -> "127.0.0.1:" + port + "=127.0.0.1:" + closed)
                                .collect(joining(",")));

        Cli status = site.muster("status");

        assertThat(status.code()).isEqualTo(3);
        assertThat(status.err())
                .contains(seed.address() + " answers", "redis.address-map")
                .contains(
                        redis.ports().stream().map(port -> "127.0.0.1:" + port).toList());
    }

    @Test
    void databaseNumberOnAClusterIsRefused() {
        site.on(SharedRedis.CLUSTER.emptied().uri() + "/1");

        assertThatThrownBy(() -> site.startNode("one"))
                .hasMessageContainingAll("is a cluster", "database", "redis.prefix");
    }

    @Test
    void serverWithoutTheCommandsOfRedis7IsRefused() {
        site.on(site.own(LocalRedis.single("--rename-command", "EVALSHA_RO", ""))
                .uri());

        assertThatThrownBy(() -> site.startNode("one")).hasMessageContaining("needs Redis 7.0 or later");
    }

    @Test
    void fullRedisIsNamedAndTheNodeGoesOnWhenItHasRoom() {
        LocalRedis redis = site.own(LocalRedis.single());
        Site.Host node = site.on(redis.uri()).start("one");

        redis.on(redis.ports().get(0), server -> server.configSet("maxmemory", "1"));

        await().untilAsserted(
                        () -> assertThat(node.service().get("/readyz").body()).contains("Redis is full", "maxmemory"));
        assertThat(site.muster("status").out()).contains("Redis is full");
        assertThatThrownBy(() -> site.startNode("two")).hasMessageContaining("Redis is full");
        redis.on(redis.ports().get(0), server -> server.configSet("maxmemory", "0"));
        await().until(() -> node.service().get("/readyz").status() == 200);
        node.connect("u", "phone");
    }

    @Test
    void aclOfOnePrefixServesNodesThatStartTogether() throws IOException {
        useAclOfPrefix(site.own(LocalRedis.single()), "chat:");

        List<Site.Host> nodes = Futures.join(Futures.each(
                List.of("one", "two", "three"),
                name -> CompletableFuture.supplyAsync(() -> site.start(name), task -> new Thread(task).start())));

        Journey.between(nodes.get(0), nodes.get(1), "a");
    }

    @Test
    void changeOfPrefixSaysWhichKeysItMustRead() throws IOException {
        LocalRedis redis = site.own(LocalRedis.single());
        site.on(redis.uri()).startNode("gone").close();
        useAclOfPrefix(redis, "chat:");

        assertThatThrownBy(() -> site.startNode("one")).hasMessageContainingAll("redis.prefix", "%R~muster:*");

        Acl.create(redis, "muster-node", aclOfPrefix("chat:") + " %R~muster:*");
        site.startNode("one").close();
        useAclOfPrefix(redis, "chat:");
        site.start("one").connect("u", "phone");
    }

    private void useAclOfPrefix(LocalRedis redis, String prefix) throws IOException {
        site.on(Acl.create(redis, "muster-node", aclOfPrefix(prefix)))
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
        site.on(site.own(LocalRedis.single(without)).uri());

        Journey.between(site.start("one"), site.start("two"), "a");

        assertThat(site.muster("status").code()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aclOfTheManualIsAllThatANodeNeeds(boolean cluster) throws IOException {
        LocalRedis redis =
                site.own(cluster ? LocalRedis.cluster() : LocalRedis.single("--notify-keyspace-events", "Ex"));
        site.on(Acl.create(redis, "muster-node", Acl.inTheManual("muster-node")) + (cluster ? "" : "/1"))
                .variable("MUSTER_REDIS_PASSWORD", Acl.PASSWORD);
        Node leaving = site.startNode("one");
        Site.Host staying = site.start("two");

        Journey.between(Site.Host.of(leaving), staying, "a");
        Http operator = staying.as(Role.OPERATOR);
        assertThat(operator.send("POST", "/v1/ops/users/a-bo/erase", "{'confirm':'a-bo'}")
                        .json()
                        .get("complete")
                        .asBoolean())
                .isTrue();
        assertThat(Stream.of("shards", "leases", "riders", "hexagons", "cells", "users/a-ada"))
                .allMatch(view -> operator.get("/v1/ops/" + view).status() == 200);
        assertThat(site.muster("sweep", "--apply").code()).isZero();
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
