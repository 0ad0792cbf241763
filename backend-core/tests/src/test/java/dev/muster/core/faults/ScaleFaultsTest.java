package dev.muster.core.faults;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.ReconnectingClients;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisAdvancedClusterAsyncCommands;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ScaleFaultsTest {
    private final LocalRedis redis = SharedRedis.CLUSTER.emptied();

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().on(redis.uri()).set("presence.audience", "anyone");

    private final RedisAdvancedClusterAsyncCommands<String, String> keys =
            deployment.own(RedisClusterClient.create(redis.uri())).connect().async();

    @Test
    void silentSocketsGoOfflineInTimeAmongAHundredThousandLeasesWithNoExpiryEvents() {
        assertThat(redis.<Map<String, String>>on(
                        redis.ports().get(0), server -> server.configGet("notify-keyspace-events")))
                .containsValue("");
        deployment.startNode("founder").close();
        Futures.join(Futures.inBatches(
                IntStream.range(0, 100_000).boxed().toList(),
                2_000,
                i -> keys.set("presence:{planted" + i + "}:phone", "online", SetArgs.Builder.ex(3_600))
                        .toCompletableFuture()
                        .thenRun(() -> {})));
        TestDeployment.Host one = deployment.start("one");
        ReconnectingClients clients = deployment.own(new ReconnectingClients(200, one));
        Client watcher = clients.watchFrom(deployment.start("two")).apply("u0");

        clients.users().forEach(user -> clients.client(user).socket().goSilent());
        await().until(() ->
                clients.users().stream().allMatch(user -> watcher.stateOf(user).equals("offline")));

        assertThat(clients.users())
                .map(watcher::sees)
                .allSatisfy(seen -> assertThat(
                                Duration.between(PresenceTimes.lastSeen(seen), PresenceTimes.transition(seen)))
                        .isBetween(TestDeployment.LEASE.minusMillis(250), TestDeployment.LEASE.plusSeconds(2)));
    }

    @Test
    void scheduledSweepRepairsGhostsButOnlyWhenNoOtherNodeIsSweeping() {
        String job = "muster:{fleet}:job:sweep";
        keys.set(job, "another@1").toCompletableFuture().join();
        List<TestDeployment.Host> nodes =
                List.of(deployment.set("repair.every", "1s").start("one"), deployment.start("two"));
        Futures.join(Futures.each(
                IntStream.range(0, 500).boxed().toList(),
                i -> keys.hset("account:{ghost" + i + "}", Map.of("state", "online", "revision", "5"))
                        .toCompletableFuture()));
        ToLongFunction<String> total =
                metric -> nodes.stream().mapToLong(node -> node.metric(metric)).sum();

        await().during(ofSeconds(4))
                .until(() -> total.applyAsLong("muster_sweeps_total") + total.applyAsLong("muster_changes_total") == 0);
        keys.del(job).toCompletableFuture().join();
        await().until(() -> total.applyAsLong("muster_last_seen_saved_total") >= 500);

        assertThat(nodes).map(node -> node.metric("muster_changes_total")).containsExactlyInAnyOrder(500L, 0L);
        assertThat(deployment.muster("sweep", "--json").json().get("findings"))
                .allMatch(accounts -> accounts.asInt() == 0);
    }

    @Test
    @Tag("heavy")
    @Timeout(600)
    void tenThousandReconnectingAtOnceReachOnlyTheirWatchersAndAtMostOnceInAWindow() {
        Duration window = ofSeconds(5);
        deployment
                .set("presence.heartbeat", "30s")
                .set("presence.lease", "75s")
                .set("presence.debounce", "5s")
                .set("fleet.lease", "10s")
                // One thread drives each node's 5,000 clients, and on a busy machine their hellos leave over 10 s late.
                .set("limits.hello", "2m");
        TestDeployment.Host one = deployment.launch("one");
        TestDeployment.Host two = deployment.launch("two");
        // These two do not come back if they are refused, so they connect before the crowd.
        Client watcher = new Client(JdkSocket.dialer(two.socket())).hello(TestDeployment.token("watcher"), "phone");
        await().until(watcher::isWelcomed);
        Client friend = one.connect("friend who does not watch", "phone");
        ReconnectingClients clients = deployment.own(new ReconnectingClients(10_000, one, two));
        List<String> watched = clients.users().subList(0, 500);
        one.service().befriend("friend who does not watch", watched.toArray(String[]::new));
        watcher.watch(watched.toArray(String[]::new));
        // A list that takes over a second to read arrives in several frames.
        await().untilAsserted(() -> assertThat(watched).map(watcher::stateOf).containsOnly("online"));

        long storm = System.nanoTime();
        clients.users().forEach(user -> clients.client(user).socket().close());
        clients.users().forEach(clients::dial);
        clients.awaitAllConnected();
        await().atMost(ofMinutes(2))
                .during(window.plusSeconds(1))
                .until(() ->
                        watched.stream().allMatch(user -> watcher.stateOf(user).equals("online")));

        for (String user : watched) {
            List<Long> pushes = watcher.nanosOfPushesAbout(user);
            assertThat(pushes)
                    .as("the first answer, and at most offline and online")
                    .hasSizeLessThanOrEqualTo(3);
            // Measured from the start of the reconnects, because a busy reader can receive two frames closer together
            // than they were sent.
            IntStream.range(1, pushes.size())
                    .forEach(i ->
                            assertThat(Duration.ofNanos(pushes.get(i) - storm)).isGreaterThan(window.multipliedBy(i)));
        }
        assertThat(friend.closeCode()).isZero();
        assertThat(friend.frames("presence")).isEmpty();
        assertThat(one.metric("muster_pushes_total")).isZero();
        assertThat(two.metric("muster_pushes_total"))
                .isEqualTo(watcher.frames("presence").size());
    }
}
