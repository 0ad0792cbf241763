package dev.muster.core.node;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.archive.Event;
import dev.muster.core.geo.Box;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Ports;
import dev.muster.core.model.Author;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.ServerCheck;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.testing.Acl;
import dev.muster.core.testing.Certificate;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.RedisCommandStats;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Attaching to Redis under production conditions: address maps, TLS, ACLs, failovers and large data sets. */
class AttachingTest {

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("presence.lease", "60s").set("repair.every", "0s");

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @Test
    void announcedAddressesThatCannotBeReachedAreListedAndTheAddressMapFixesThem() {
        LocalRedis redis = deployment.own(LocalRedis.cluster());
        deployment.on(redis.uri()).startNode("gone").close();
        Map<Integer, Integer> announced = new TreeMap<>();
        for (int port : redis.ports()) {
            announced.put(port, Ports.free());
            redis.on(
                    port,
                    server -> server.configSet(
                            "cluster-announce-port", announced.get(port).toString()));
        }
        await().until(() -> redis.ports().stream()
                .allMatch(port -> announced.values().stream()
                        .allMatch(each ->
                                redis.on(port, RedisCommands::clusterNodes).contains(":" + each + "@"))));

        assertThat(Attachment.check(redis.uri(), Secrets.NONE, Settings.defaults()))
                .hasSize(6)
                .allSatisfy(server -> assertThat(server.problem()).contains("refused"));

        String map = announced.entrySet().stream()
                .map(pair -> "127.0.0.1:" + pair.getValue() + " = 127.0.0.1:" + pair.getKey())
                .collect(joining(", "));
        assertThat(Attachment.check(redis.uri(), Secrets.NONE, Settings.of(Map.of("redis.address-map", map))))
                .hasSize(6)
                .allMatch(server -> server.problem() == null);
        Inspector inspector = deployment.set("redis.address-map", map).attach().inspector();
        assertThat(inspector.shards().join().servers()).hasSize(6).noneMatch(ShardsView.Server::isSilent);

        // A migrating slot causes an ASK redirect, which no refresh of the topology can avoid.
        int slot = SlotHash.getSlot("b");
        List<Integer> primaries = redis.ports().subList(0, 2);
        List<String> ids = primaries.stream()
                .map(port -> redis.on(port, RedisCommands::clusterMyId))
                .toList();
        redis.on(primaries.get(1), server -> server.clusterSetSlotImporting(slot, ids.get(0)));
        redis.on(primaries.get(0), server -> server.clusterSetSlotMigrating(slot, ids.get(1)));
        CompletableFuture<UserReport> report = inspector.user(new UserId("b"));
        await().until(() -> redis.on(primaries.get(1), server -> server.info("commandstats"))
                .contains("cmdstat_asking"));
        Stream.of(1, 0).forEach(i -> redis.on(primaries.get(i), server -> server.clusterSetSlotNode(slot, ids.get(1))));
        assertThat(report.join().verdict().kind()).isEqualTo(Verdict.Kind.NEVER_SEEN);
    }

    @Test
    void checkListsAServerThatNeverAnswers() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        redis.process(redis.ports().get(0)).freeze();
        assertThat(Attachment.check(redis.uri(), Secrets.NONE, Settings.defaults()))
                .singleElement()
                .extracting(ServerCheck::problem)
                .isNotNull();
    }

    @Test
    void serverWithAWrongCertificateIsNamedAndTheOthersAreStillRead() throws IOException, GeneralSecurityException {
        Certificate good = Certificate.make(deployment.folder(), "good", "ip:127.0.0.1");
        Certificate wrong = Certificate.make(deployment.folder(), "wrong", "dns:elsewhere.example.org");
        LocalRedis redis = deployment.own(LocalRedis.cluster());
        deployment.on(redis.uri()).startNode("gone").close();
        List<String> map = new ArrayList<>();
        for (int port : redis.ports()) {
            Certificate own = port == redis.ports().get(1) ? wrong : good;
            int tls = Ports.free();
            redis.on(
                    port,
                    server -> server.configSet(Map.of(
                            "tls-cert-file",
                            own.pem().toString(),
                            "tls-key-file",
                            own.key().toString(),
                            "tls-auth-clients",
                            "no",
                            "tls-port",
                            "" + tls)));
            map.add("127.0.0.1:" + port + "=127.0.0.1:" + tls);
        }
        Path authorities = Files.writeString(
                deployment.folder().resolve("ca.pem"), Files.readString(good.pem()) + Files.readString(wrong.pem()));
        deployment
                .on(redis.uri().replace("redis:", "rediss:"))
                .set("redis.ca", authorities)
                .set("redis.address-map", String.join(",", map));

        // From Redis 7.2 on, a TLS client is told each server's TLS port, once that has gone round the cluster.
        Inspector inspector = deployment.attach().inspector();
        ShardsView shards = await().until(
                        () -> inspector.shards().join(), view -> view.servers().size() == 6);
        assertThat(shards.servers())
                .hasSize(6)
                .filteredOn(ShardsView.Server::isSilent)
                .singleElement()
                .extracting(ShardsView.Server::problem)
                .asString()
                .contains("subject alternative names");
        assertThat(shards.shortfall()).contains("2 of 3 shards");
    }

    @Test
    void releasedReadOnlyAclShowsEverythingAndChangesNothing() {
        LocalRedis redis = withOneUser(sharedClusterWithoutScripts());
        Attachment attachment = attachAs(redis, "muster-viewer", Acl.asReleased("muster-viewer"));

        assertThat(everyRead(attachment.inspector())).hasSize(8);
        assertThat(attachment.inspector().shards().join().servers()).allMatch(server -> server.problem() == null);
        assertThat(attachment
                        .inspector()
                        .dryRun(SweepPlan.EVERYTHING)
                        .finished()
                        .join())
                .extracting(SweepReport::phase, SweepReport::checked)
                .containsExactly(SweepReport.Phase.DONE, 1L);
        assertThatThrownBy(attachment.operator(Author.here("")).drain("one", true)::join)
                .hasMessageContaining("NOPERM");
    }

    @Test
    void releasedReadOnlyAclShowsTheFinestCellsOfEveryNode() {
        LocalRedis redis = sharedClusterWithoutScripts();
        List<TestDeployment.Host> nodes = List.of(deployment.on(redis.uri()).start("one"), deployment.start("two"));
        for (int i = 0; i < 5; i++) {
            nodes.get(i % 2).connect("fan-" + i, "phone").share("exact").at(53.46315, -2.2914);
        }
        HeatQueries heat = attachAs(redis, "muster-viewer", Acl.asReleased("muster-viewer"))
                .inspector()
                .heat();

        await().untilAsserted(() -> assertThat(
                        heat.cells(new Box(-2.3, 53.4, -2.2, 53.5), 7).join().cells())
                .isEqualTo(Map.of("gcw25ue", 5L)));
    }

    @Test
    void releasedOperatorsAclDoesEveryJob() {
        LocalRedis redis = withOneUser(sharedClusterWithoutScripts());
        try (RedisClusterClient client = RedisClusterClient.create(redis.uri())) {
            client.connect().sync().hset("account:{ghost}", Map.of("state", "online", "revision", "5"));
            client.connect().sync().set("presence:{immortal}:phone", "online");
            client.connect().sync().set("ws_location:{stray}:phone", "dead@1/1");
            client.connect().sync().sadd("watchers:{ghost}", "dead@1");
        }
        Operator operator = attachAs(redis, "muster-operator", Acl.asReleased("muster-operator"))
                .operator(Author.here(""));

        assertThat(operator.sweep(SweepPlan.EVERYTHING, true).finished().join())
                .extracting(SweepReport::problem, SweepReport::repaired)
                .containsExactly(null, 3L);
        assertThat(operator.disconnect(new UserId("u"), new DeviceId("phone"))
                        .join()
                        .state())
                .isEqualTo(State.OFFLINE);
        assertThat(operator.erase(new UserId("u")).join().problem()).isNull();
        operator.drain("one", true).join();
    }

    /** The tests above use the released ACLs. This shows that their results also hold for the manual's ACLs. */
    @ParameterizedTest
    @ValueSource(strings = {"muster-viewer", "muster-operator"})
    void aclOfTheManualOnlyAddsToTheReleasedOne(String user) throws IOException {
        assertThat(Acl.inTheManual(user)).isEqualTo(Acl.asReleased(user) + " +select +asking +memory|usage +mget");
    }

    @Test
    void userIsLookedUpWithoutInfoOrSlowlogAndEachServerNamesWhatWasDenied() throws IOException {
        LocalRedis redis = withOneUser(sharedClusterWithoutScripts());
        assertThat(attachAs(redis, "muster-viewer", Acl.inTheManual("muster-viewer") + " -slowlog")
                        .inspector()
                        .shards()
                        .join()
                        .servers())
                .allMatch(server -> server.figures() != null
                        && server.denied()
                        && server.problem().contains("slowlog"));

        Inspector inspector = attachAs(redis, "muster-viewer", Acl.inTheManual("muster-viewer") + " -info")
                .inspector();
        assertThat(inspector.user(new UserId("u")).join().verdict().kind()).isEqualTo(Verdict.Kind.LIVE);
        assertThat(inspector.shards().join().servers())
                .hasSize(6)
                .allMatch(server -> server.denied() && server.problem().contains("info"));
    }

    @Test
    void redisThatHoldsNoDeploymentShowsItsShardsAndIsLeftEmpty() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        RedisCommandStats.reset(redis);
        Attachment attachment = deployment.own(
                Attachment.open(StoreOptions.inFolder(null, redis.uri(), Secrets.NONE), Settings.defaults()));
        Inspector inspector = attachment.inspector();

        assertThat(inspector.shards().join().servers()).hasSize(6);
        assertThat(List.<CompletableFuture<?>>of(
                        inspector.fleet(),
                        inspector.user(new UserId("u")),
                        inspector.leases(new LeaseQuery(null, null, false, 1, null)),
                        inspector.sweeps(),
                        attachment.operator(Author.here("")).repair(new UserId("u"))))
                .allSatisfy(read -> assertThatThrownBy(read::join).hasMessageContaining("holds no Muster deployment"));
        assertThat(RedisCommandStats.writes(redis)).isEmpty();
    }

    @Test
    void addressThatComesToLeadToAnotherDeploymentIsRefusedByBothNamesAndSentNoWrite() {
        LocalRedis first = deployment.own(LocalRedis.single());
        LocalRedis second = deployment.own(LocalRedis.single());
        deployment
                .own(new TestDeployment())
                .on(second.uri())
                .set("deployment.name", "staging")
                .startNode("gone")
                .close();
        deployment
                .on(first.uri())
                .set("deployment.name", "production")
                .startNode("gone")
                .close();
        Tunnel tunnel = deployment.own(new Tunnel(0, first.ports().get(0)));
        Attachment attachment = deployment.on(tunnel.address()).attach();
        attachment.inspector().deployment().join();
        RedisCommandStats.reset(second);

        tunnel.pointAt(second.ports().get(0));
        await().untilAsserted(() -> assertThatThrownBy(attachment.inspector().deployment()::join)
                .hasMessageContainingAll("staging", "production"));
        assertThat(everyAction(attachment.operator(Author.here(""))))
                .allSatisfy(action -> assertThatThrownBy(action::join).hasMessageContaining("staging"));
        assertThat(RedisCommandStats.writes(second)).isEmpty();
    }

    @Test
    void frozenServerIsSentNoWriteToRunWhenItThaws() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        deployment.on(redis.uri()).startNode("gone").close();
        redis.on(
                redis.ports().get(0), server -> server.hset("account:{u}", Map.of("state", "online", "revision", "5")));
        Attachment attachment = deployment.attach();
        RedisCommandStats.reset(redis);

        redis.process(redis.ports().get(0)).freeze();
        assertThat(everyAction(attachment.operator(Author.here(""))))
                .allSatisfy(action -> assertThatThrownBy(action::join).hasMessageContaining("timed out"));
        redis.process(redis.ports().get(0)).thaw();

        await().until(() ->
                attachment.inspector().user(new UserId("u")).join().verdict().kind() == Verdict.Kind.GHOST);
        assertThat(RedisCommandStats.writes(redis)).isEmpty();
    }

    @Test
    void viewFollowsAFailoverAndANewServerAndTheTimelineHasItsSlotsAndLength() {
        LocalRedis redis = withOneUser(deployment.own(LocalRedis.cluster()));
        Inspector inspector = deployment.attach().inspector();
        String successor = "127.0.0.1:" + redis.ports().get(4);

        redis.process(redis.ports().get(1)).close();
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(inspector
                                .shards()
                                .join()
                                .shards()
                                .get(1)
                                .primary()
                                .address())
                        .isEqualTo(successor));
        await().untilAsserted(() -> assertThat(inspector
                        .events(TimeRange.last(ofHours(1), Instant.now()))
                        .join()
                        .events())
                .filteredOn(event -> event.kind() == Event.Kind.FAILOVER)
                .singleElement()
                .satisfies(failover -> {
                    assertThat(failover.text()).startsWith(successor);
                    assertThat(failover.slots()).containsExactly(new SlotRange(5461, 10921));
                    assertThat(failover.length())
                            .as("at least the cluster's own timeout")
                            .isGreaterThan(ofSeconds(2));
                }));

        int busPort = Ports.free();
        LocalRedis joining =
                deployment.own(LocalRedis.single("--cluster-enabled", "yes", "--cluster-port", "" + busPort));
        redis.meet(redis.ports().get(0), joining.ports().get(0), busPort);
        await().untilAsserted(() -> assertThat(inspector.shards().join().servers())
                .map(ShardsView.Server::address)
                .contains("127.0.0.1:" + joining.ports().get(0)));
    }

    @Test
    void readOnlyCommandsAndViewsSendNoWrite() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        try (Node node = deployment.on(redis.uri()).startNode("one")) {
            Client client = new Client(JdkSocket.dialer(node.socket())).hello(TestDeployment.token("u"), "phone");
            await().until(client::isWelcomed);
        }
        RedisCommandStats.reset(redis);

        assertThat(Stream.of("status", "user u", "user u --seen-by v", "sweep")
                        .map(command -> deployment.muster(command.split(" ", -1))))
                .allMatch(run -> run.code() == 0);
        everyRead(deployment.attach().inspector());

        assertThat(RedisCommandStats.counts(redis)).containsKey("evalsha_ro").doesNotContainKeys("keys", "monitor");
        assertThat(RedisCommandStats.writes(redis)).isEmpty();
    }

    @Test
    @Tag("heavy")
    void screensCostTheSameWithAMillionUsersAsWithAThousand() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        deployment.on(redis.uri()).startNode("gone").close();
        Inspector inspector = deployment.attach().inspector();
        String roster = "muster:{"
                + redis.on(redis.ports().get(0), server -> server.hkeys("muster:{fleet}:members"))
                        .get(0) + "}:connections";
        IntToLongFunction costWith = users -> {
            redis.on(
                    redis.ports().get(0),
                    server -> server.eval("""
                    for i = 1, tonumber(ARGV[1]) do
                      redis.call('SET', 'presence:{u' .. i .. '}:phone', 'online', 'EX', 600)
                      redis.call('SADD', KEYS[1], i .. '\\tu' .. i .. '\\tphone')
                    end""", ScriptOutputType.VALUE, new String[] {roster}, "" + users));
            everyRead(inspector);
            long before = inspector.requestsSent().orElseThrow();
            everyRead(inspector);
            return inspector.requestsSent().orElseThrow() - before;
        };

        long few = costWith.applyAsLong(1_000);
        assertThat(few).isBetween(100L, 200L);
        assertThat(costWith.applyAsLong(1_000_000)).isBetween(few - 15, few + 15);
    }

    /** A script that an earlier test had loaded would hide an ACL that cannot load it. */
    private static LocalRedis sharedClusterWithoutScripts() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        redis.ports().forEach(port -> redis.on(port, RedisCommands::scriptFlush));
        return redis;
    }

    private LocalRedis withOneUser(LocalRedis redis) {
        deployment
                .on(redis.uri())
                .start("one")
                .connect("u", "phone")
                .watch("u")
                .share("exact")
                .at(1, 1);
        return redis;
    }

    private Attachment attachAs(LocalRedis redis, String user, String rules) {
        return deployment
                .on(Acl.create(redis, user, rules))
                .variable("MUSTER_REDIS_PASSWORD", Acl.PASSWORD)
                .attach();
    }

    /** Makes every read that the console's screens make. */
    private static List<Object> everyRead(Inspector inspector) {
        TimeRange day = TimeRange.last(ofDays(1), Instant.now());
        return Stream.<CompletableFuture<?>>of(
                        inspector.fleet(),
                        inspector.shards(),
                        inspector.user(new UserId("u")),
                        inspector.seenBy(new UserId("u"), new UserId("v")),
                        inspector.leases(new LeaseQuery(null, null, false, 100, null)),
                        inspector.events(day),
                        inspector.rates(day),
                        inspector.sweeps())
                .<Object>map(CompletableFuture::join)
                .toList();
    }

    private static List<CompletableFuture<?>> everyAction(Operator operator) {
        UserId user = new UserId("u");
        return List.of(
                operator.repair(user),
                operator.disconnect(user, new DeviceId("phone")),
                operator.erase(user),
                operator.drain("gone", true),
                operator.note("Unlock"),
                operator.changeSweep("any", SweepChange.to(SweepReport.Phase.PAUSED)),
                operator.sweep(SweepPlan.EVERYTHING, true).finished().thenApply(report -> {
                    throw new Unavailable(String.valueOf(report.problem()));
                }));
    }
}
