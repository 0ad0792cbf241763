package dev.muster.core.node;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.embed.EmbeddedNode;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.ops.Inspector;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.RedisCommandStats;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisAdvancedClusterCommands;
import java.net.ConnectException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store's address starts to lead to another deployment's store while a process is using it. */
class RepointedAddressTest {
    private static final int GHOSTS = 3_000;

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("deployment.name", "staging").set("repair.every", "0s");

    @AutoClose
    private final TestDeployment other = new TestDeployment().set("deployment.name", "production");

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sweepSendsTheOtherRedisNothingButTheDeploymentCheck(boolean holdsADeployment) {
        LocalRedis own = deployment.own(LocalRedis.single());
        LocalRedis foreign = deployment.own(LocalRedis.single());
        if (holdsADeployment) {
            other.on(foreign.uri()).startNode("gone").close();
        }
        Tunnel tunnel = deployment.own(new Tunnel(0, own.ports().get(0)));
        deployment.on(tunnel.address()).startNode("gone").close();

        Cli sweep =
                sweepWhile(own, foreign, () -> tunnel.pointAt(foreign.ports().get(0)));

        assertThat(RedisCommandStats.counts(foreign).keySet())
                .isSubsetOf("hello", "client|setinfo", "get", "info", "config|resetstat");
        assertThat(sweep.code()).isNotZero();
        assertThat(sweep.out()).contains("staging", holdsADeployment ? "production" : "no longer holds");
    }

    @Test
    void sweepOfAClusterSendsTheOtherClusterNothingButTheDeploymentCheck() {
        LocalRedis own = SharedRedis.CLUSTER.emptied();
        LocalRedis foreign = deployment.own(LocalRedis.cluster());
        other.on(foreign.uri()).startNode("gone").close();
        List<Tunnel> tunnels = tunnelsTo(own);
        deployment.startNode("gone").close();

        Cli sweep = sweepWhile(own, foreign, () -> repoint(tunnels, foreign));

        assertThat(RedisCommandStats.writes(foreign)).isEmpty();
        assertThat(RedisCommandStats.counts(foreign)).doesNotContainKeys("scan", "evalsha_ro", "eval_ro");
        assertThat(sweep.code()).isNotZero();
        assertThat(sweep.out()).contains("staging", "production");
    }

    @Test
    void attachmentThatBeganOnAnEmptiedRedisTakesNoOtherOnceItHasSeenTheDeployment() {
        LocalRedis foreign = deployment.own(LocalRedis.single());
        Tunnel tunnel = deployment.own(
                new Tunnel(0, SharedRedis.SINGLE.emptied().ports().get(0)));
        deployment.on(tunnel.address()).startNode("gone").close();
        SharedRedis.SINGLE.emptied();
        Inspector inspector = deployment.attach().inspector();
        deployment.startNode("restores").close();
        inspector.deployment().join();

        tunnel.pointAt(foreign.ports().get(0));

        await().untilAsserted(() ->
                assertThatThrownBy(() -> inspector.deployment().join()).hasMessageContaining("no longer holds"));
    }

    @Test
    void nodeRestoresAClusterThatWasBuiltAnewBehindItsAddress() {
        LocalRedis rebuilt = deployment.own(LocalRedis.cluster());
        List<Tunnel> tunnels = tunnelsTo(SharedRedis.CLUSTER.emptied());
        TestDeployment.Host node = deployment.set("presence.lease", "60s").start("one");
        node.connect("u", "phone");

        repoint(tunnels, rebuilt);

        RedisAdvancedClusterCommands<String, String> keys = deployment
                .own(RedisClusterClient.create(rebuilt.uri()))
                .connect()
                .sync();
        await().until(() -> keys.exists("presence:{u}:phone") == 1);
    }

    @Test
    void nodeStopsAndHasWrittenNothing() {
        LocalRedis foreign = deployment.own(LocalRedis.single());
        other.on(foreign.uri()).startNode("gone").close();
        Tunnel tunnel = deployment.own(
                new Tunnel(0, SharedRedis.SINGLE.emptied().ports().get(0)));
        Node node = deployment.on(tunnel.address()).startNode("one");
        TestDeployment.Host.of(node).connect("u", "phone");
        RedisCommandStats.reset(foreign);

        tunnel.pointAt(foreign.ports().get(0));

        await().until(node.engine().failed()::isDone);
        assertThat(node.engine().failed().join()).hasMessageContainingAll("staging", "production");
        assertThat(RedisCommandStats.writes(foreign)).isEmpty();
    }

    @Test
    void embeddedNodeTellsItsHostWhyItStopped() {
        LocalRedis foreign = deployment.own(LocalRedis.single());
        other.on(foreign.uri()).startNode("gone").close();
        Tunnel tunnel = deployment.own(
                new Tunnel(0, SharedRedis.SINGLE.emptied().ports().get(0)));
        EmbeddedNode node = deployment.own(EmbeddedNode.builder(deployment.data())
                .redis(tunnel.address())
                .ports(0, 0)
                .start());

        tunnel.pointAt(foreign.ports().get(0));

        await().until(node.failed()::isDone);
        assertThat(node.failed().join().code()).isEqualTo("other_deployment");
        assertThatThrownBy(
                        () -> new Socket(node.socket().getHost(), node.socket().getPort()).close())
                .isInstanceOf(ConnectException.class);
    }

    private Cli sweepWhile(LocalRedis own, LocalRedis foreign, Runnable repoint) {
        Stream.of(own, foreign).forEach(this::plantGhosts);
        Stream.of(own, foreign).forEach(RedisCommandStats::reset);
        CompletableFuture<Cli> sweep =
                CompletableFuture.supplyAsync(() -> deployment.muster("sweep", "--apply", "--intensity", "low"));
        await().until(() -> RedisCommandStats.counts(own).containsKey("scan"));
        repoint.run();
        return sweep.join();
    }

    private void plantGhosts(LocalRedis redis) {
        for (int port : redis.primaries()) {
            redis.on(port, server -> server.eval("""
                    for i = 1, tonumber(ARGV[1]) do
                      redis.pcall('HSET', 'account:{u' .. i .. '}', 'state', 'online', 'revision', 5)
                    end""", ScriptOutputType.VALUE, new String[0], "" + GHOSTS));
        }
    }

    private List<Tunnel> tunnelsTo(LocalRedis cluster) {
        List<Tunnel> tunnels = cluster.ports().stream()
                .map(port -> deployment.own(new Tunnel(0, port)))
                .toList();
        deployment
                .on(cluster.uri())
                .set(
                        "redis.address-map",
                        IntStream.range(0, tunnels.size())
                                .mapToObj(i -> "127.0.0.1:" + cluster.ports().get(i) + "="
                                        + tunnels.get(i).address())
                                .collect(joining(",")));
        return tunnels;
    }

    private static void repoint(List<Tunnel> tunnels, LocalRedis cluster) {
        IntStream.range(0, tunnels.size())
                .forEach(i -> tunnels.get(i).pointAt(cluster.ports().get(i)));
    }
}
