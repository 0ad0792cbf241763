package dev.muster.core.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.auth.Role;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.ReconnectingClients;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.ScanArgs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes, with users on one and their watcher on the other, over a real Redis that fails in each way that it can. */
class RedisFaultsTest {
    private static final int USERS = 30;
    private static final Duration HEARTBEAT = ofSeconds(4);

    @AutoClose
    private final TestDeployment deployment = new TestDeployment()
            .set("presence.audience", "anyone")
            .set("presence.heartbeat", "4s")
            .set("presence.lease", "20s")
            .set("fleet.lease", "4s")
            .set("limits.frame-rate", 1_000)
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

    @Test
    @Execution(CONCURRENT)
    void watchersReachTheTruthAfterAPrimaryIsKilledWhileStatesChange() {
        failAPrimary(ChildProcess::close);
    }

    @Test
    @Tag("heavy")
    void watchersReachTheTruthAfterAPrimaryFreezesAndAfterItThaws() {
        failAPrimary(ChildProcess::freeze).thaw();
        pushesStillFlow();
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Tag("heavy")
    void slotsMoveUnderLoadWithNoErrorAndSubscriptionsFollowThem() {
        startOn(deployment.own(LocalRedis.cluster()));
        CompletableFuture<Integer> moving = CompletableFuture.supplyAsync(new Shards(redis)::moveEverySlotInUse);
        for (int round = 0; !moving.isDone(); round++) {
            int answers = clients.client("u0").answers().size();
            becomeAll(round % 2 == 0 ? "away" : "online");
            clients.users().forEach(user -> clients.client(user).at(10, 10 + answers * 1e-6));
            assertThat(two.service()
                            .send("POST", "/v1/presence/query", "{'users':%s}", clients.users())
                            .status())
                    .isEqualTo(200);
            two.connect("visitor", "phone").socket().close();
            await().until(() -> clients.users().stream()
                    .allMatch(user -> clients.client(user).answers().size() >= answers + 2));
        }
        assertThat(moving.join()).isGreaterThan(USERS);
        awaitQuiet();

        pushesStillFlow();
        assertThat(clients.users())
                .allSatisfy(
                        user -> assertThat(clients.client(user).frames("error")).isEmpty());
        nobodyWasOfflineOrDisconnected();
    }

    @ParameterizedTest
    @ValueSource(strings = {"flushed", "restarted"})
    @Execution(CONCURRENT)
    void emptiedRedisIsRefilledWithinAHeartbeatAndRevisionsStillRise(String how) {
        startOn(how.equals("flushed") ? SharedRedis.CLUSTER.emptied() : deployment.own(LocalRedis.single()));
        long before = watcher.sees("u0").get("revision").asLong();
        List<String> keys = presenceKeys();

        if (how.equals("flushed")) {
            SharedRedis.CLUSTER.emptied();
        } else {
            redis.process(redis.ports().get(0)).close();
            redis.restart(redis.ports().get(0));
        }
        await().atMost(HEARTBEAT).untilAsserted(() -> {
            assertThat(two.service().presence("u0").path("state").asText()).isNotEqualTo("offline");
            assertThat(presenceKeys()).isEqualTo(keys);
        });
        assertThat(two.service().presence("u0").get("revision").asLong()).isGreaterThan(before);
        awaitQuiet();

        pushesStillFlow();
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Tag("heavy")
    void outageLongerThanALeaseIsAnErrorNeverOfflineAndRecoversByItself() {
        deployment.set("presence.heartbeat", "1s").set("presence.lease", "6s");
        startOn(deployment.own(LocalRedis.single()));
        ChildProcess server = redis.process(redis.ports().get(0));
        Client leaver = one.connect("leaver", "phone");

        server.freeze();
        leaver.socket().close();
        Instant end = Instant.now().plus(TestDeployment.LEASE).plusSeconds(2);
        while (Instant.now().isBefore(end)) {
            for (int i = 0; i < 150; i++) {
                clients.users().forEach(user -> clients.client(user).send("{'type':'heartbeat'}"));
            }
            assertThat(two.service().get("/v1/users/u0/presence").status()).isEqualTo(503);
            assertThat(one.metric("muster_backlog"))
                    .as("work that waits, however many heartbeats failed")
                    .isLessThan(4 * USERS);
        }
        assertThat(new Http(one.api(), "").get("/readyz").status()).isEqualTo(503);
        server.thaw();

        await().until(() -> two.service().presence("leaver").has("lastSeen"));
        assertThat(PresenceTimes.lastSeen(two.service().presence("leaver"))).isBefore(end.minus(TestDeployment.LEASE));
        awaitQuiet();
        pushesStillFlow();
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Tag("heavy")
    void ghostThatAFailoverLeavesIsRepairedWithNoSweepScheduled() {
        startOn(deployment.own(LocalRedis.cluster()));
        Shards shards = new Shards(redis);
        int owner = shards.ownerOf("{ghost}");
        redis.on(
                owner,
                server -> server.hset("account:{ghost}", Map.of("state", "online", "revision", "5"))
                        + server.waitForReplication(1, 5_000));

        redis.process(owner).close();
        await().until(() -> two.as(Role.SUPPORT)
                .get("/v1/ops/users/ghost")
                .json()
                .path("stored")
                .asText()
                .equals("offline"));
        assertThat(one.metric("muster_sweeps_total") + two.metric("muster_sweeps_total"))
                .isLessThanOrEqualTo(1);
    }

    private ChildProcess failAPrimary(Consumer<ChildProcess> how) {
        startOn(deployment.own(LocalRedis.cluster()));
        Shards shards = new Shards(redis);
        String inbox = shards.primaries().stream()
                .flatMap(port ->
                        redis.on(port, server -> server.pubsubShardChannels("muster:inbox:two@*:presence")).stream())
                .findFirst()
                .orElseThrow();
        ChildProcess primary = redis.process(shards.ownerOf(inbox));
        assertThat(clients.users().stream()
                        .map(user -> shards.ownerOf("{" + user + "}"))
                        .distinct())
                .hasSize(3);

        becomeAll("away");
        how.accept(primary);
        becomeAll("online");
        becomeAll("away");
        awaitAll("away");
        await().until(() -> one.metric("muster_restores_total") > 0 && two.metric("muster_restores_total") > 0);
        awaitQuiet();

        pushesStillFlow();
        nobodyWasOfflineOrDisconnected();
        return primary;
    }

    private void startOn(LocalRedis servers) {
        redis = servers;
        one = deployment.on(redis.uri()).start("one");
        two = deployment.start("two");
        clients = deployment.own(new ReconnectingClients(USERS, one));
        watcher = clients.watchFrom(two).apply("u0");
        two.service().befriend("watcher of u0", clients.users().toArray(String[]::new));
        watcher.share("exact").at(10, 10);
        clients.users().forEach(user -> clients.client(user).share("exact").at(10, 10));
        await().until(() -> watcher.nearby().size() == USERS
                && clients.users().stream()
                        .allMatch(user -> clients.client(user).answers().size() == 2));
    }

    private void becomeAll(String state) {
        clients.users().forEach(user -> clients.client(user).become(state));
    }

    private void awaitAll(String state) {
        await().untilAsserted(
                        () -> assertThat(clients.users()).map(watcher::stateOf).containsOnly(state));
    }

    /** Waits until recovery is over, so that later changes must arrive as pushes and not through a re-read. */
    private void awaitQuiet() {
        AtomicLong rereads = new AtomicLong(-1);
        await().during(ofSeconds(5)).pollInterval(ofMillis(250)).until(() -> {
            long now = two.metric("muster_rereads_total");
            return rereads.getAndSet(now) == now;
        });
    }

    private void pushesStillFlow() {
        for (String state : List.of("online", "away", "online")) {
            becomeAll(state);
            awaitAll(state);
        }
        double latitude = 10.001 + watcher.frames("nearby").size() * 1e-6;
        watcher.at(10, 10);
        clients.users().forEach(user -> clients.client(user).at(latitude, 10));
        await().until(() -> watcher.nearby().values().stream()
                        .filter(near -> near.get("latitude").asDouble() == latitude)
                        .count()
                == USERS);
    }

    private void nobodyWasOfflineOrDisconnected() {
        assertThat(clients.users()).flatMap(watcher::statesOf).containsOnly("online", "away");
        assertThat(one.metric("muster_lease_events_total{cause=\"broken\"}")).isZero();
        assertThat(one.metric("muster_connections")).isEqualTo(USERS);
        assertThat(watcher.closeCode()).isZero();
    }

    /** Returns the keys of leases, routes, rosters and watches, with each set's size appended. */
    private List<String> presenceKeys() {
        return redis.primaries().stream()
                .flatMap(port -> redis
                        .on(
                                port,
                                server -> server.scan(ScanArgs.Builder.limit(100_000)).getKeys().stream()
                                        .filter(key -> key.matches(
                                                "(presence|ws_location|watchers):.*|.*:(connections|watches)"))
                                        .map(key -> server.type(key).equals("set") ? key + server.scard(key) : key)
                                        .toList())
                        .stream())
                .sorted()
                .toList();
    }
}
