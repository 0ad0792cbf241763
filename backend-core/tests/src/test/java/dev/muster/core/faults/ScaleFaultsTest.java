package dev.muster.core.faults;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.sim.SocketLine;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Flock;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.Site;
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
    private final Site site = new Site().on(redis.uri()).set("presence.audience", "anyone");

    private final RedisAdvancedClusterAsyncCommands<String, String> keys =
            site.own(RedisClusterClient.create(redis.uri())).connect().async();

    @Test
    void silentSocketsGoOfflineInTimeAmongAHundredThousandLeasesWithNoExpiryEvents() {
        assertThat(redis.<Map<String, String>>on(
                        redis.ports().get(0), server -> server.configGet("notify-keyspace-events")))
                .containsValue("");
        site.startNode("founder").close();
        Futures.join(Futures.inBatches(
                IntStream.range(0, 100_000).boxed().toList(),
                2_000,
                i -> keys.set("presence:{planted" + i + "}:phone", "online", SetArgs.Builder.ex(3_600))
                        .toCompletableFuture()
                        .thenRun(() -> {})));
        Site.Host one = site.launch("one");
        Flock flock = site.own(new Flock(200, one));
        Client watcher = flock.watchFrom(site.start("two")).apply("u0");

        flock.users().forEach(user -> flock.client(user).line().hush());
        await().until(() ->
                flock.users().stream().allMatch(user -> watcher.stateOf(user).equals("offline")));

        assertThat(flock.users())
                .map(watcher::sees)
                .allSatisfy(seen -> assertThat(Duration.between(EntryTimes.lastSeen(seen), EntryTimes.transition(seen)))
                        .isBetween(Site.LEASE.minusMillis(250), Site.LEASE.plusSeconds(2)));
    }

    @Test
    void scheduledSweepRepairsGhostsButOnlyWhenNoOtherNodeIsSweeping() {
        String job = "muster:{fleet}:job:sweep";
        keys.set(job, "another@1").toCompletableFuture().join();
        List<Site.Host> nodes = List.of(site.set("repair.every", "1s").start("one"), site.start("two"));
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
        assertThat(site.muster("sweep", "--json").json().get("findings")).allMatch(accounts -> accounts.asInt() == 0);
    }

    @Test
    @Tag("heavy")
    @Timeout(600)
    void tenThousandReconnectingAtOnceReachOnlyTheirWatchersAndAtMostOnceInAWindow() {
        Duration window = ofSeconds(5);
        site.set("presence.heartbeat", "30s")
                .set("presence.lease", "75s")
                .set("presence.debounce", "5s")
                .set("fleet.lease", "10s");
        Site.Host one = site.launch("one");
        Site.Host two = site.launch("two");
        Flock flock = site.own(new Flock(10_000, one, two));
        List<String> watched = flock.users().subList(0, 500);
        Client watcher = new Client(SocketLine.dialer(two.socket()))
                .hello(Site.token("watcher"), "phone")
                .watch(watched.toArray(String[]::new));
        one.service().befriend("friend who does not watch", watched.toArray(String[]::new));
        Client friend = one.connect("friend who does not watch", "phone");
        await().until(() -> watcher.frames("presence").size() == 1);

        long storm = System.nanoTime();
        flock.users().forEach(user -> flock.client(user).line().close());
        flock.users().forEach(flock::dial);
        flock.awaitAllConnected();
        await().atMost(ofMinutes(2))
                .during(window.plusSeconds(1))
                .until(() ->
                        watched.stream().allMatch(user -> watcher.stateOf(user).equals("online")));

        for (String user : watched) {
            List<Long> pushes = watcher.nanosOfPushesAbout(user);
            assertThat(pushes)
                    .as("the first answer, and at most offline and online")
                    .hasSizeLessThanOrEqualTo(3);
            // Counted from the storm, because a busy reader can make two frames seem closer than they were sent.
            IntStream.range(1, pushes.size())
                    .forEach(i ->
                            assertThat(Duration.ofNanos(pushes.get(i) - storm)).isGreaterThan(window.multipliedBy(i)));
        }
        assertThat(friend.frames("presence")).isEmpty();
        assertThat(one.metric("muster_pushes_total")).isZero();
        assertThat(two.metric("muster_pushes_total"))
                .isEqualTo(watcher.frames("presence").size());
    }
}
