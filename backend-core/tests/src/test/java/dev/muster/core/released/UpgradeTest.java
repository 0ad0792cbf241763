package dev.muster.core.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.geo.Box;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteOps;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.FeatureTour;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.Shapes;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.WebhookReceiver;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node of the latest release beside a node of this version, on the same stores. */
@Tag("heavy")
class UpgradeTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @ParameterizedTest
    @CsvSource({"SINGLE, '', false", "SINGLE, /3, false", "CLUSTER, '', true"})
    void eachServesTheOthersUsersThroughAnUpgradeAndBack(SharedRedis kind, String database, boolean onCassandra) {
        LocalRedis redis = kind.emptied();
        deployment.on(redis.uri() + database);
        if (onCassandra) {
            deployment.on(LocalCassandra.shared());
        }
        TestDeployment.Host released = deployment.launchReleased("released");
        TestDeployment.Host upgraded = deployment.start("upgraded");
        FeatureTour.between(released, upgraded, "a");
        FeatureTour.between(upgraded, released, "b");

        released.process().stop();
        FeatureTour.between(upgraded, deployment.start("second"), "c");

        await().until(() -> nodesOnReleasedChannels(redis) == (database.isEmpty() ? 2 : 0));
        TestDeployment.Host rolledBack = deployment.launchReleased("rolled-back");
        // Anything published before the other nodes have seen this one start reaches it only at its next re-read.
        await().until(() -> nodesOnReleasedChannels(redis) == 3);
        FeatureTour.between(rolledBack, upgraded, "d");
        assertThat(rolledBack.service().get("/v1/users/c-ada/threads").body()).contains("Hello to you");
    }

    @Test
    void largeFleetGoesBackToTheRegistryForAReleasedNode() {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        deployment.on(redis.uri()).set("node.workers", 1).set("fleet.lease", "8s");
        List<TestDeployment.Host> upgraded = IntStream.rangeClosed(0, MemberList.SMALL_FLEET)
                .mapToObj(i -> deployment.start("n" + i))
                .toList();
        Callable<Long> inRegistry =
                () -> redis.on(redis.ports().get(0), server -> server.hlen("muster:{fleet}:reports"));
        await().until(inRegistry, reports -> reports == 0);

        TestDeployment.Host released = deployment.unset("node.workers").launchReleased("released");
        await().until(() -> released.as(Role.OPERATOR)
                        .get("/v1/ops/fleet")
                        .json()
                        .get("nodes")
                        .size()
                == upgraded.size() + 1);
        FeatureTour.between(released, upgraded.get(0), "a");
        FeatureTour.between(upgraded.get(1), released, "b");

        released.process().stop();
        await().until(inRegistry, reports -> reports == 0);
    }

    @Test
    void releasedNodeBearsMarksStatusesAndTheNewFindingAndIsFollowedByAResync() throws IOException {
        deployment.on(SharedRedis.SINGLE.emptied().uri());
        TestDeployment.Host released = deployment.launchReleased("released");
        WebhookReceiver receiver = new WebhookReceiver(deployment);
        TestDeployment.Host upgraded = deployment.start("upgraded");
        receiver.listsAt = upgraded.service();
        receiver.down = true;
        upgraded.service().send("PATCH", "/v1/users/ada/profile", "{'status':'At lunch'}");
        assertThat(released.service()
                        .send("PATCH", "/v1/users/ada/profile", "{'name':'Ada'}")
                        .status())
                .isEqualTo(200);
        assertThat(upgraded.service().get("/v1/users/ada/profile").body()).contains("Ada", "At lunch");

        upgraded.connect("ada", "phone").join("lobby", "{}");
        await().until(() -> deployment
                        .muster("sweep", "--apply", "--json")
                        .json()
                        .at("/findings/unsent")
                        .asInt()
                == 1);
        assertThat(upgraded.as(Role.OPERATOR).get("/v1/ops/sweeps").body()).contains("\"unsent\":1");
        assertThat(released.as(Role.OPERATOR).get("/v1/ops/sweeps").json().get("sweeps"))
                .isNotEmpty();
        assertThat(released.as(Role.OPERATOR)
                        .get("/v1/ops/users/ada")
                        .json()
                        .at("/verdict/kind")
                        .asText())
                .isEqualTo("live");

        receiver.down = false;
        released.connect("bo", "phone");
        await().until(() -> receiver.consumer.stateOf("ada").equals("online"));
        assertThat(receiver.consumer.stateOf("bo")).isEqualTo("offline");
        released.process().stop();
        upgraded.connect("bo", "phone");
        await().until(() -> receiver.consumer.stateOf("bo").equals("online"));
    }

    @Test
    void dispatchWaitsUntilTheReleasedNodeHasGoneAndOneThatComesBackBearsWhatItStored() {
        deployment.on(SharedRedis.SINGLE.emptied().uri());
        TestDeployment.Host released = deployment.launchReleased("released");
        TestDeployment.Host upgraded = deployment.start("upgraded");
        Http service = upgraded.service();
        BiFunction<String, String, String> track =
                (rider, query) -> new Http(upgraded.api(), TestDeployment.token(rider))
                        .get("/v1/track/osmand?" + query)
                        .body();
        Supplier<List<Integer>> statuses = () -> List.of(
                service.send("PUT", "/v1/zones/z", Shapes.box(0, 0, 2, 2)).status(),
                service.send("PUT", "/v1/riders/r/tags", "{'tags':['van']}").status(),
                service.send("PATCH", "/v1/riders/r", "{'status':'busy'}").status());
        long now = Instant.now().getEpochSecond();
        assertThat(Stream.of(-2_400, 0, -1_800, -1_200, -600))
                .allMatch(ago -> track.apply("r", "lat=1&lon=1&accuracy=5&timestamp=" + (now + ago))
                        .contains("true"));
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        assertThat(released.service()
                        .get("/v1/riders/r/active-time?from=" + today.minusDays(1) + "&to=" + today)
                        .body())
                .startsWith("{\"seconds\":2400");
        assertThat(statuses.get()).containsExactly(409, 409, 409);
        assertThat(track.apply("indoors", "timestamp=" + now)).contains("false");

        released.process().stop();
        await().untilAsserted(() -> assertThat(statuses.get()).containsExactly(204, 204, 200));
        assertThat(track.apply("indoors", "timestamp=" + now)).contains("true");

        TestDeployment.Host back = deployment.launchReleased("rolled-back");
        String nearest = "/v1/dispatch/nearest?latitude=1&longitude=1";
        assertThat(back.service().get(nearest).json().get("riders")).isEmpty();
        for (String rider : List.of("r", "indoors")) {
            assertThat(back.service()
                            .send("PATCH", "/v1/riders/" + rider, "{'status':'online','latitude':1,'longitude':1}")
                            .status())
                    .isEqualTo(200);
        }
        assertThat(service.get(nearest).json().get("riders"))
                .hasSize(2)
                .isEqualTo(service.get(nearest + "&zone=z").json().get("riders"));
    }

    @Test
    void eachReapsTheOthersDeadNode() {
        deployment.on(SharedRedis.SINGLE.emptied().uri()).set("presence.audience", "anyone");
        TestDeployment.Host released = deployment.launchReleased("released");
        assertIsReaped(deployment.launch("first"), released);
        assertIsReaped(released, deployment.start("second"));
    }

    @Test
    void finestCellsAndLaterPinsWaitUntilTheReleasedNodeHasGone() {
        deployment.on(SharedRedis.SINGLE.emptied().uri());
        TestDeployment.Host released = deployment.launchReleased("released");
        Http operator = deployment.start("upgraded").as(Role.OPERATOR);
        Supplier<List<Integer>> statuses = () -> List.of(
                operator.get("/v1/ops/heat?bbox=0,0,0.1,0.1").status(),
                operator.send(
                                "PUT",
                                "/v1/ops/cells/gcw25/next-pin?from="
                                        + Instant.now().plusSeconds(3_600),
                                "{'mode':'direct','forSeconds':60}")
                        .status());
        assertThat(statuses.get()).containsExactly(409, 409);
        ApiClient older = new ApiClient(
                released.api().toString(), TestDeployment.SIGNER.forRole(Role.OPERATOR, "sre", Duration.ofHours(1)));
        assertThatThrownBy(new RemoteOps(older).inspector().heat().cells(new Box(0, 0, 0, 0), 7)::join)
                .hasMessageContaining("Upgrade it");

        released.process().stop();
        await().untilAsserted(() -> assertThat(statuses.get()).containsExactly(200, 204));
    }

    @Test
    void usersOfAReleasedNodeAreFoundOnceItHasGoneAndTheirSessionsAreNotClaimedToBeKnown() {
        deployment.on(SharedRedis.SINGLE.emptied().uri());
        TestDeployment.Host released = deployment.launchReleased("released");
        TestDeployment.Host upgraded = deployment.set("presence.history", "1d").start("upgraded");
        Http support = upgraded.as(Role.SUPPORT);
        await().until(() ->
                !support.get("/v1/ops/search?q=a").json().get("indexing").asBoolean());
        upgraded.connect("bo", "phone");
        assertThat(released.as(Role.SUPPORT)
                        .get("/v1/ops/users/bo")
                        .json()
                        .at("/verdict/kind")
                        .asText())
                .isEqualTo("live");

        Instant whileReleased = Instant.now();
        released.service().send("PATCH", "/v1/users/u1/profile", "{'name':'Ada'}");
        released.process().stop();

        await().untilAsserted(() ->
                assertThat(support.get("/v1/ops/search?q=ada").body()).contains("u1"));
        assertThat(support.get("/v1/ops/users/u1/connected?at=" + whileReleased)
                        .json()
                        .has("connected"))
                .isFalse();
    }

    @Test
    void channelsOfDatabaseZeroAreLeftOnceTheLastReleasedNodeHasGone() {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        Supplier<List<String>> channels = () -> redis.on(redis.ports().get(0), RedisCommands::pubsubShardChannels);
        TestDeployment.Host released = deployment.on(redis.uri() + "/3").launchReleased("released");
        deployment.start("upgraded");
        assertThat(channels.get()).contains("muster:people", "muster:db3:people");

        released.process().stop();

        await().untilAsserted(
                        () -> assertThat(channels.get()).isNotEmpty().allMatch(name -> name.startsWith("muster:db3:")));
    }

    private static long nodesOnReleasedChannels(LocalRedis redis) {
        return redis.primaries().stream()
                .mapToLong(port -> redis.on(
                        port,
                        server -> server.pubsubShardNumsub("muster:people").get("muster:people")))
                .sum();
    }

    private static void assertIsReaped(TestDeployment.Host dying, TestDeployment.Host survivor) {
        String user = "on " + dying.api().getPort();
        dying.connect(user, "phone");
        Client watcher = survivor.connect("watcher", "phone").watch(user);
        await().until(() -> watcher.stateOf(user).equals("online"));

        dying.process().close();

        await().until(() -> watcher.stateOf(user).equals("offline"));
    }
}
