package dev.muster.core.fleet;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.auth.Role;
import dev.muster.core.gateway.CloseCode;
import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.simulation.World;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.LoopCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault of one shard, or one large job, leaves the other users alone. */
class SmallFaultsTest extends TwoNodesOnShards {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void othersConnectAndChangeInTimeFromTheMomentThatAShardStops(int shard) {
        List<String> others = usersNotOn(shard);
        Client watcher = world.connect(two, others.get(0), "laptop").watch(USERS.toArray(String[]::new));
        world.pass(ofSeconds(5));

        world.setAway(shard, true);
        for (String user : others.subList(1, others.size())) {
            world.dial(one).hello(world.token(user, ofDays(1)), "phone");
            world.pass(DEBOUNCE.plusSeconds(2));
            assertThat(watcher.stateOf(user)).isEqualTo("online");
        }
        assertThat(world.await(
                        one.process().call(() -> completedFuture(one.engine().whyUnready()))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void recoveryTouchesOnlyTheUsersOfTheShardThatLostData(int shard) {
        connectAndWatchEveryone();
        world.setAway(shard, true);
        world.pass(ofSeconds(30));

        Set<String> touched = world.usersTouchedDuring(() -> {
            world.emptyShardOf(USERS.stream()
                    .filter(user -> world.numberOfShardOf(user) == shard)
                    .findFirst()
                    .orElseThrow());
            world.setAway(shard, false);
            world.pass(ofSeconds(90));
        });

        assertThat(touched).isNotEmpty().allMatch(user -> world.numberOfShardOf(user) == shard);
    }

    @Test
    void shardThatMissedOneCheckIsCheckedAgainAtOnce() {
        world.setAway(0, true);
        world.pass(ofMillis(1_100));
        world.setAway(0, false);

        int millisAway = 0;
        for (int i = 0; i < 4_000; i++) {
            world.pass(ofMillis(1));
            millisAway += (int) one.engine().telemetry().level(Level.SHARDS_AWAY);
        }

        assertThat(millisAway).isLessThan(50);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void changeArrivesThoughAShardThatHasJustComeBackLosesIt(int shard) {
        String name = usersNotOn(shard).get(0);
        Client user = world.connect(one, name, "phone");
        Client watcher = world.connect(two, "watcher", "phone").watch(name);
        world.setAway(shard, true);
        world.pass(ofSeconds(5));
        world.setAway(shard, false);
        world.pass(ofMillis(2_500));
        world.tamper = (channel, message) -> world.numberOfShardOfChannel(channel) == shard ? null : message;

        user.become("away");
        world.pass(DEBOUNCE.plusSeconds(1));

        assertThat(watcher.stateOf(name)).isEqualTo("away");
    }

    /** The rollback brings the account back as online, so the user's return raises no revision. */
    @Test
    void userWhoseExpiryWasRolledBackIsShownOnlineAsSoonAsTheyReturn() {
        world.connect(one, "u", "phone").socket().goSilent();
        Client watcher = world.connect(two, "watcher", "phone").watch("u");
        world.pass(ofSeconds(63));
        world.rollBack(ofSeconds(5));
        world.pass(ofSeconds(2));

        world.connect(one, "u", "phone");
        world.pass(DEBOUNCE.plusSeconds(1));

        assertThat(watcher.statesOf("u")).containsExactly("online", "offline", "online");
    }

    @Test
    void oneShardsLossDoesNotPutOffTheSweepOfAnother() {
        List<String> users = usersNotOn(world.numberOfShardOf("fleet"));
        String first = users.get(0);
        world.connect(one, first, "phone");
        world.pass(ofSeconds(5));

        world.emptyShardOf(first);
        world.pass(ofSeconds(6));
        world.emptyShardOf(users.stream()
                .filter(user -> world.numberOfShardOf(user) != world.numberOfShardOf(first))
                .findFirst()
                .orElseThrow());

        assertThat(world.callsDuring(() -> world.pass(ofSeconds(6)))).contains("glance");
    }

    /** A plain renewal would also shorten the lease of a newer connection of the device. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shardThatWasAwayForItsSweepsGetsOneWhicheverNodeDies(boolean firstDies) {
        String user = usersNotOn(world.numberOfShardOf("fleet")).get(0);
        world.connect(firstDies ? two : one, user, "phone");
        world.emptyShardOf(user);
        world.pass(ofSeconds(3));
        world.setAway(world.numberOfShardOf(user), true);
        world.pass(ofSeconds(75));
        (firstDies ? one : two).process().kill();
        world.pass(ofSeconds(15));

        world.setAway(world.numberOfShardOf(user), false);

        assertThat(world.callsDuring(() -> world.pass(ofSeconds(15)))).contains("glance");
    }

    @Test
    void renewalThatIsWrittenLateChecksWhoseLeaseItIs() {
        Client user = world.dial(one).hello(world.token("u", ofDays(1)), "phone");
        world.pass(ofSeconds(1));
        world.setAway(world.numberOfShardOf("u"), true);
        user.send("{'type':'heartbeat'}");
        world.pass(ofSeconds(25));

        List<String> calls = world.callsDuring(() -> {
            world.setAway(world.numberOfShardOf("u"), false);
            world.pass(ofSeconds(10));
        });

        assertThat(calls).contains("change").doesNotContain("renew");
    }

    @Test
    void heartbeatThatCannotBeWrittenCountsOnceHoweverOftenItIsRetried() {
        Client user = world.connect(one, "u", "phone");
        world.settle();
        world.setAway(world.numberOfShardOf("u"), true);

        for (int i = 0; i < 3; i++) {
            user.send("{'type':'heartbeat'}");
            world.pass(ofSeconds(8));
        }

        Telemetry telemetry = one.engine().telemetry();
        assertThat(telemetry.total(Count.HEARTBEATS)).isEqualTo(3);
        assertThat(telemetry.total(Count.HEARTBEATS_FAILED)).isEqualTo(3);
    }

    @Test
    void helloForAShardThatIsAwayDoesNotQueueBehindThoseThatHaveYetToTimeOut() {
        List<String> stranded = IntStream.range(0, 600)
                .mapToObj(i -> "u" + i)
                .filter(user -> world.numberOfShardOf(user) == 0)
                .toList();
        world.setAway(0, true);
        world.pass(ofMillis(1_900));
        stranded.subList(1, 100).forEach(user -> world.dial(one).hello(world.token(user, ofDays(1)), "phone"));
        world.pass(ofMillis(1_300));

        Client last = world.dial(one);
        last.hello(world.token(stranded.get(0), ofDays(1)), "phone");
        world.pass(ofMillis(10));

        assertThat(last.closeCode()).isEqualTo(CloseCode.TRY_LATER.number());
    }

    @Test
    void helloWhoseClientClosesBeforeItsTurnStillCountsAsSeen() {
        world.setServiceTime(ofMillis(1));
        IntStream.range(0, 300).forEach(i -> world.dial(one).hello(world.token("early " + i, ofDays(1)), "phone"));
        Client hasty = world.dial(one);
        hasty.hello(world.token("hasty", ofDays(1)), "phone");
        world.pass(ofMillis(5));
        hasty.socket().close();
        world.pass(ofSeconds(5));

        assertThat(hasty.isWelcomed()).isFalse();
        assertThat(world.presence(one, "hasty").has("lastSeen")).isTrue();
    }

    /** Hellos fill every place in the queue, and each that ends leaves a read behind, which outranks a position. */
    @Test
    void connectedUsersPositionsAreTakenThroughAFloodOfHellos() {
        List<String> users = Stream.iterate(0, i -> i + 1)
                .map(i -> "user " + i)
                .filter(user -> world.numberOfShardOf(user) == 0)
                .limit(620)
                .toList();
        List<Client> connected = users.subList(0, 20).stream()
                .map(user -> world.connect(one, user, "phone").share("exact"))
                .toList();
        world.pass(ofSeconds(5));
        world.setServiceTime(ofMillis(5));

        List<Client> crowd = new ArrayList<>();
        for (int step = 0; step < connected.size(); step++) {
            users.subList(20 + 30 * step, 50 + 30 * step)
                    .forEach(user -> crowd.add(world.dial(one).hello(world.token(user, ofDays(1)), "phone")));
            connected.get(step).at(1, 1);
            world.pass(ofMillis(50));
        }
        world.pass(ofSeconds(5));

        assertThat(crowd).anyMatch(client -> !client.isWelcomed());
        assertThat(connected).flatMap(client -> client.frames("error")).isEmpty();
        assertThat(connected).allMatch(client -> client.frames("ok").stream().anyMatch(ok -> ok.has("nextMs")));
    }

    /** The viewer's read of their new cells waits for the other friend, whose shard has just stopped. */
    @Test
    void friendWhoFollowsAViewerIntoANewCellStaysOnTheList() {
        List<String> users = usersNotOn(0);
        world.befriend(
                users.get(0),
                users.get(1),
                USERS.stream().filter(user -> !users.contains(user)).findFirst().orElseThrow());
        Client viewer = world.connect(one, users.get(0), "phone").share("exact").at(1, 1);
        Client friend = world.connect(two, users.get(1), "phone").share("exact").at(1, 1.04);
        world.pass(ofSeconds(10));
        world.setAway(0, true);

        viewer.at(1, 1.08);
        world.pass(ofMillis(100));
        friend.at(1, 1.12);
        world.pass(ofSeconds(5));

        assertThat(viewer.nearby()).containsKey(users.get(1));
        assertThat(viewer.frames("nearby")).allMatch(frame -> frame.get("gone").isEmpty());
    }

    @Test
    void readingAnOfflineUserNeedsOnlyTheirOwnShard() {
        world.setAway(0, true);
        world.pass(ofSeconds(5));

        assertThat(world.presence(one, usersNotOn(0).get(0)).get("state").asText())
                .isEqualTo("offline");
    }

    /** At 0.3 ms a call, the friends on one shard take half a second to read. */
    @Test
    void bystanderTakesTurnsWithAUserWhoHasFiveThousandFriends() {
        world.befriend(
                "popular",
                IntStream.range(0, 5_000).mapToObj(i -> "friend " + i).toArray(String[]::new));
        Client popular = world.connect(one, "popular", "phone").share("exact");
        world.connect(one, "bystander", "phone");
        world.setServiceTime(Duration.ofNanos(300_000));

        popular.at(10, 10);
        List<String> calls = world.callsDuring(() -> {
            for (int i = 0; i < 20; i++) {
                CompletableFuture<JsonNode> read = world.callAsync(
                        one, new Identity.Staff(Role.SERVICE, "test"), "GET /v1/users/{id}/presence", "", "bystander");
                world.pass(ofMillis(20));
                assertThat(read).isCompleted();
            }
        });

        assertThat(calls).filteredOn("read"::equals).hasSizeGreaterThan(2_000);
    }

    @Test
    void erasureReadsNoLivingNodesRosterAtAnyNumberOfConnections() {
        List<List<String>> calls = Stream.of(10, 6_000)
                .map(connections -> {
                    World sized = new World(Map.of("presence.heartbeat", "10m", "presence.lease", "20m"));
                    World.Host host = sized.start("one");
                    for (int i = 0; i < connections; i++) {
                        sized.dial(host).hello(sized.token("u" + i, ofDays(1)), "phone");
                    }
                    sized.pass(ofSeconds(5));
                    return sized
                            .callsDuring(() -> assertThat(sized.await(host.engine()
                                                    .operator(new Author("test", ""))
                                                    .erase(new UserId("u0")))
                                            .complete())
                                    .isTrue())
                            .stream()
                            .filter(call ->
                                    Set.of("page", "contains", "inspect").contains(call))
                            .toList();
                })
                .toList();

        // How often the user's route is still there to be looked up depends on when the node hears of the fence.
        assertThat(calls)
                .allSatisfy(each -> assertThat(each)
                        .contains("contains")
                        .doesNotContain("page")
                        .hasSizeLessThanOrEqualTo(45));
    }

    @Test
    void removalsThatDoNotFitTheReplayAreCounted() {
        Telemetry telemetry = new Telemetry();
        MemoryStore store = new MemoryStore(world.time);
        AtomicInteger repeated = new AtomicInteger();
        RecentRemovals removals = new RecentRemovals(store.shardMap(), world.time, telemetry);

        LoopCheck.runAsIfOnALoop(() -> {
            IntStream.range(0, 30_007).forEach(i -> removals.remember(new UserId("u"), repeated::incrementAndGet));
            removals.repeatOn(Shard.whole("memory"));
        });

        assertThat(repeated).hasValue(30_000);
        assertThat(telemetry.total(Count.REMOVALS_FORGOTTEN)).isEqualTo(7);
    }

    private void connectAndWatchEveryone() {
        USERS.forEach(user -> world.connect(one, user, "phone"));
        world.connect(two, "u0", "laptop").watch(USERS.toArray(String[]::new));
        world.pass(ofSeconds(70));
    }
}
