package dev.muster.core.faults;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Attachment;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.ReconnectingClients;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.CommandType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/**
 * Two nodes over three primaries with no replicas, so that nothing can replace one that stops. Users are on one node, and
 * their watcher is on the other. The simulation times the same promises.
 */
class OneShardTest {
    private static final int USERS = 30;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment()
            .set("presence.audience", "anyone")
            .set("presence.heartbeat", "10s")
            .set("presence.lease", "120s")
            .set("fleet.lease", "4s")
            .set("repair.every", "0s");

    private final Map<String, Integer> owners = new HashMap<>();
    private LocalRedis redis;
    private Shards shards;
    private TestDeployment.Host one;
    private TestDeployment.Host two;
    private ReconnectingClients clients;
    private Client watcher;

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    /** Between them the three hold the registry, both rosters, every inbox and every cell's channel. */
    @Test
    @Execution(CONCURRENT)
    void othersCarryOnWhileEachPrimaryIsFrozenInTurn() {
        start();
        List<Integer> ports = redis.ports();
        Map<Integer, List<String>> newcomers = namesOn("new ", name -> "{" + name + "}");
        Map<Integer, List<String>> riders =
                namesOn("rider ", name -> "{riders-" + RiderLane.of(new UserId(name)) + "}");
        Attachment console = deployment.attach();
        for (int round = 0; round < ports.size(); round++) {
            int frozen = ports.get(round);
            int healthy = ports.get((round + 1) % ports.size());
            List<String> others = usersWhere(port -> port != frozen);
            List<String> stranded = usersWhere(port -> port == frozen);
            Client viewer = two.connect(newcomers.get(healthy).get(0), "phone")
                    .share("exact")
                    .at(10, 10);
            one.service()
                    .befriend(newcomers.get(healthy).get(0), clients.users().toArray(String[]::new));
            redis.process(frozen).freeze();

            // These start before any node has noticed.
            others.forEach(user -> clients.client(user).become("away"));
            Client newcomer = two.connect(newcomers.get(healthy).get(1), "phone")
                    .watch(clients.users().toArray(String[]::new));
            await().untilAsserted(() -> assertThat(List.of(watcher, newcomer))
                    .allSatisfy(each -> assertThat(others).map(each::stateOf).containsOnly("away")));
            assertThat(newcomer.lastAnswer().get("type").asText()).isEqualTo("ok");

            await().until(() -> one.metric("muster_shards_away") == 1 && two.metric("muster_shards_away") == 1);
            nodesAreReadyAndSayWhatIsWrong();
            queriesAnswerInPart(others, stranded);
            positionsArrive(viewer, others, 10.001 + round * 0.001);
            messagesArrive(others, stranded.get(0), "round " + round);
            assertThat(List.of(healthy, frozen))
                    .map(port -> ping(riders.get(port).get(0)))
                    .containsExactly(200, 503);
            assertThat(two.service()
                            .get("/v1/dispatch/nearest?latitude=10&longitude=10&partial=true")
                            .json()
                            .toString())
                    .contains(riders.get(healthy).get(0), "\"partial\":true");
            helloIsRefused(newcomers.get(frozen).get(2));
            assertThat(Futures.join(console.inspector().user(new UserId(others.get(0))))
                            .state())
                    .isEqualTo(State.AWAY);

            redis.process(frozen).thaw();
            others.forEach(user -> clients.client(user).become("online"));
            await().untilAsserted(() -> assertThat(List.of(watcher, newcomer))
                    .allSatisfy(each ->
                            assertThat(clients.users()).map(each::stateOf).containsOnly("online")));
            // Redis goes on counting the thawed primary as failed for a while, and two of three would be a cluster that
            // is down.
            await().until(() -> ports.stream()
                    .noneMatch(
                            port -> redis.on(port, RedisCommands::clusterNodes).contains("fail")));
            await().until(() -> one.metric("muster_shards_away") + two.metric("muster_shards_away") == 0);
        }
        assertThat(one.metric("muster_restores_total") + two.metric("muster_restores_total"))
                .isZero();
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Execution(CONCURRENT)
    void primaryThatComesBackEmptyCostsTheOthersUsersNoWrite() {
        start();
        int killed = shards.ownerOf("{fleet}");
        List<String> lost = usersWhere(port -> port == killed);
        redis.process(killed).close();
        await().until(() -> one.metric("muster_shards_away") == 1 && two.metric("muster_shards_away") == 1);
        await().during(ofSeconds(5))
                .until(() -> new Http(one.api(), "").get("/readyz").status() == 200);

        redis.restart(killed);
        await().until(() -> one.metric("muster_sweeps_total") + two.metric("muster_sweeps_total") > 0);

        assertThat(one.metric("muster_lease_events_total{cause=\"restored\"}")).isEqualTo(lost.size());
        assertThat(Futures.join(deployment.attach().inspector().sweeps()))
                .allSatisfy(
                        sweep -> assertThat(SlotRange.bits(sweep.plan().slots()).cardinality())
                                .isBetween(1, SlotRange.COUNT / 2));
        clients.users().forEach(user -> clients.client(user).become("away"));
        await().untilAsserted(
                        () -> assertThat(clients.users()).map(watcher::stateOf).containsOnly("away"));
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Execution(CONCURRENT)
    void watchesAreRestoredWhenADeadPrimarysSlotsAreGivenToAnother() {
        start();
        int dead = redis.ports().get(2);

        String deadId = redis.on(dead, RedisCommands::clusterMyId);
        redis.process(dead).close();
        await().until(() -> one.metric("muster_shards_away") == 1 && two.metric("muster_shards_away") == 1);

        redis.ports().subList(0, 2).forEach(port -> redis.on(port, server -> server.clusterForget(deadId)));
        redis.on(
                redis.ports().get(1),
                server -> server.clusterAddSlots(IntStream.range(2 * SlotRange.COUNT / 3, SlotRange.COUNT)
                        .toArray()));
        await().until(() -> one.metric("muster_shards_away") + two.metric("muster_shards_away") == 0);

        for (String state : List.of("away", "online")) {
            await().pollInterval(ofSeconds(1)).untilAsserted(() -> {
                clients.users().forEach(user -> clients.client(user).become(state));
                assertThat(clients.users()).map(watcher::stateOf).containsOnly(state);
            });
        }
        nobodyWasOfflineOrDisconnected();
    }

    @Test
    @Execution(CONCURRENT)
    void clusterThatGivesNoRunIdIsNotTakenForOneThatKeepsRestarting() {
        redis = deployment.own(LocalRedis.clusterWithoutReplicas());
        redis.ports()
                .forEach(port -> redis.on(
                        port,
                        server -> server.aclSetuser(
                                "blind",
                                AclSetuserArgs.Builder.on()
                                        .addPassword("pw")
                                        .allKeys()
                                        .allChannels()
                                        .allCommands()
                                        .removeCommand(CommandType.INFO))));
        TestDeployment.Host node =
                deployment.on(redis.uri().replace("//", "//blind:pw@")).start("one");

        await().during(ofSeconds(5)).until(() -> node.metric("muster_restores_total") == 0);
    }

    private void start() {
        redis = deployment.own(LocalRedis.clusterWithoutReplicas());
        shards = new Shards(redis);
        one = deployment.on(redis.uri()).start("one");
        two = deployment.start("two");
        clients = deployment.own(new ReconnectingClients(USERS, one));
        watcher = clients.watchFrom(two).apply("u0");
        clients.users().forEach(user -> owners.put(user, shards.ownerOf("{" + user + "}")));
        clients.users().forEach(user -> clients.client(user).share("exact"));
        await().until(() -> clients.users().stream()
                .allMatch(user -> clients.client(user).answers().size() == 1));
        assertThat(Set.copyOf(owners.values())).hasSize(3);
    }

    private List<String> usersWhere(Predicate<Integer> port) {
        return clients.users().stream()
                .filter(user -> port.test(owners.get(user)))
                .toList();
    }

    /** Returns made-up names, by the port of the primary that holds each one's key. */
    private Map<Integer, List<String>> namesOn(String prefix, UnaryOperator<String> keyOf) {
        return IntStream.range(0, 30)
                .mapToObj(i -> prefix + i)
                .collect(Collectors.groupingBy(name -> shards.ownerOf(keyOf.apply(name))));
    }

    private void nodesAreReadyAndSayWhatIsWrong() {
        assertThat(List.of(one, two)).allSatisfy(node -> {
            Http.Answer ready = new Http(node.api(), "").get("/readyz");
            assertThat(ready.status()).isEqualTo(200);
            assertThat(ready.json().get("problems")).singleElement().asString().contains("The shard with slots");
        });
    }

    private void queriesAnswerInPart(List<String> others, List<String> stranded) {
        assertThat(two.service().presence(others.get(0)).get("state").asText()).isEqualTo("away");
        assertThat(two.service()
                        .send("POST", "/v1/presence/query", "{'users':%s}", clients.users())
                        .status())
                .isEqualTo(503);
        assertThat(two.service()
                        .send("POST", "/v1/presence/query?partial=true", "{'users':%s}", clients.users())
                        .json()
                        .get("users"))
                .hasSize(USERS)
                .allSatisfy(seen -> assertThat(seen.get("state").asText() + " "
                                + seen.path("unavailable").asText())
                        .isEqualTo(stranded.contains(seen.get("user").asText()) ? "unknown true" : "away "));
    }

    private void positionsArrive(Client viewer, List<String> users, double latitude) {
        users.forEach(user -> clients.client(user).at(latitude, 10));
        await().untilAsserted(() -> assertThat(users)
                .allMatch(user -> viewer.nearby().containsKey(user)
                        && viewer.nearby().get(user).get("latitude").asDouble() == latitude));
    }

    private void messagesArrive(List<String> others, String stranded, String text) {
        String thread = one.service().openThread(others.get(0), others.get(1), stranded);
        clients.client(others.get(0)).say(thread, text, text);
        await().until(() -> !clients.client(others.get(1)).seqsIn(thread).isEmpty());
    }

    private int ping(String rider) {
        return one.service()
                .send(
                        "PATCH",
                        "/v1/riders/" + ApiClient.encode(rider),
                        "{'status':'online','latitude':10,'longitude':10}")
                .status();
    }

    private void helloIsRefused(String user) {
        Client refused = one.dial().hello(TestDeployment.token(user), "phone");
        await().until(() -> refused.closeCode() == 1013);
        assertThat(refused.lastAnswer().get("code").asText()).isEqualTo("unavailable");
        assertThat(refused.lastAnswer().get("retryAfterMs").asLong()).isBetween(1_000L, 5_000L);
    }

    private void nobodyWasOfflineOrDisconnected() {
        assertThat(clients.users()).flatMap(watcher::statesOf).containsOnly("online", "away");
        assertThat(one.metric("muster_lease_events_total{cause=\"broken\"}")).isZero();
        assertThat(clients.users())
                .map(user -> clients.client(user).closeCode())
                .containsOnly(0);
    }
}
