package dev.muster.core.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Ports;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.LocalSentinel;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Failovers of a Redis that is not a cluster, and connections to Redis that silently stop carrying data. */
class RedisFailoverTest {
    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("presence.audience", "anyone").set("presence.lease", "30s");

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @Test
    @Execution(CONCURRENT)
    void everyConnectionLeavesAPrimaryThatWasDemotedBehindARepointedAddress() {
        LocalRedis first = deployment.own(LocalRedis.single("--repl-diskless-sync-delay", "0"));
        LocalRedis second = replicaOf(first);
        Tunnel address = deployment.own(new Tunnel(0, port(first)));
        TestDeployment.Host node = deployment.on(address.address()).start("one");
        Inspector console = deployment.attach().inspector();
        console.shards().join();
        Runnable isServed = twoUsersOn(node);

        first.on(
                port(first),
                server -> server.dispatch(() -> "FAILOVER".getBytes(UTF_8), new StatusOutput<>(StringCodec.UTF8)));
        await().until(() -> first.primaries().isEmpty() && !second.primaries().isEmpty());
        address.redirect(port(second));

        isServed.run();
        await().untilAsserted(() -> assertThat(
                        first.<String>on(port(first), RedisCommands::clientList).lines())
                .as("its primary's link, this question's, and the node's lasting check of it as a replica")
                .hasSize(3)
                .anyMatch(link -> link.matches(".* age=([4-9]|\\d\\d+) idle=[0-2] .* cmd=slowlog\\|get .*")));
        assertThat(console.dryRun(SweepPlan.EVERYTHING).finished().join().checked())
                .isEqualTo(2);
    }

    @Test
    @Execution(CONCURRENT)
    void connectionsThatFallSilentAreReplaced() {
        Tunnel address = deployment.own(new Tunnel(0, port(SharedRedis.SINGLE.emptied())));
        TestDeployment.Host node = deployment.on(address.address()).start("one");
        Inspector console = deployment.attach().inspector();
        console.shards().join();
        Runnable isServed = twoUsersOn(node);

        address.silence();

        isServed.run();
        await().ignoreExceptions().until(() -> console.fleet().join() != null);
        assertThat(console.shards().join().servers()).noneMatch(ShardsView.Server::isSilent);
    }

    @Test
    @Execution(CONCURRENT)
    void connectionsToAClusterThatFallSilentAreReplaced() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        Map<Integer, Tunnel> tunnels = redis.ports().stream()
                .collect(Collectors.toMap(port -> port, port -> deployment.own(new Tunnel(0, port))));
        deployment.set(
                "redis.address-map",
                tunnels.entrySet().stream()
                        .map(each -> "127.0.0.1:" + each.getKey() + "="
                                + each.getValue().address())
                        .collect(joining(",")));
        Runnable isServed = twoUsersOn(deployment.on(redis.uri()).start("one"));

        tunnels.values().forEach(Tunnel::silence);

        isServed.run();
    }

    @Test
    @Execution(CONCURRENT)
    void sentinelsAreFollowedThroughAFailover() throws IOException {
        LocalRedis first = deployment.own(LocalRedis.single("--repl-diskless-sync-delay", "0"));
        LocalRedis second = replicaOf(first);
        List<Integer> sentinels = List.of(sentinel(port(first)), sentinel(port(first)), sentinel(port(first)));
        String address = "redis-sentinel://127.0.0.1:" + Ports.free()
                + sentinels.stream().map(port -> ",127.0.0.1:" + port).collect(joining());
        Runnable isServed = twoUsersOn(deployment.on(address + "/2#main").start("one"));
        for (int port : sentinels) {
            await().until(() ->
                    first.on(port, server -> server.info("sentinel")).contains("slaves=1,sentinels=3"));
        }

        first.process(port(first)).close();

        isServed.run();
        assertThat(second.<String>on(port(second), server -> server.select(2) + server.get("presence:{sharer}:phone")))
                .isEqualTo("OKaway");
        assertThat(deployment.muster("status").out()).contains("127.0.0.1:" + port(second));
        int gone = Ports.free();
        String stale = "redis-sentinel://127.0.0.1:" + sentinel(gone);
        assertThat(deployment.on(stale + "/2#main").muster("status").err())
                .contains("127.0.0.1:" + gone, "redis.address-map");
        assertThat(deployment
                        .on(stale + ",127.0.0.1:" + sentinels.get(0) + "/2#main")
                        .muster("status")
                        .out())
                .contains("127.0.0.1:" + port(second));
        assertThat(deployment.on(address + "#other").muster("status").err()).contains("no primary called other");
        assertThat(deployment
                        .on("127.0.0.1:" + sentinels.get(0))
                        .muster("status")
                        .err())
                .contains("is a sentinel", "redis-sentinel://");
    }

    /**
     * Connects a user and a watcher. Returns a check that a change of state still reaches the watcher, and that the
     * watcher never saw the user offline.
     */
    private static Runnable twoUsersOn(TestDeployment.Host node) {
        Client sharer = node.connect("sharer", "phone");
        Client watcher = node.connect("watcher", "phone").watch("sharer");
        await().until(() -> watcher.stateOf("sharer").equals("online"));
        return () -> {
            await().pollInterval(ofMillis(500)).until(() -> {
                sharer.become("away");
                return watcher.stateOf("sharer").equals("away");
            });
            await().until(() -> node.service().get("/readyz").status() == 200);
            assertThat(watcher.statesOf("sharer")).doesNotContain("offline");
        };
    }

    private LocalRedis replicaOf(LocalRedis primary) {
        LocalRedis replica = deployment.own(LocalRedis.single("--replicaof", "127.0.0.1", "" + port(primary)));
        await().until(() ->
                replica.on(port(replica), server -> server.info("replication")).contains("master_link_status:up"));
        return replica;
    }

    private int sentinel(int primary) throws IOException {
        return LocalSentinel.start(deployment, primary, 0).port();
    }

    private static int port(LocalRedis redis) {
        return redis.ports().get(0);
    }
}
