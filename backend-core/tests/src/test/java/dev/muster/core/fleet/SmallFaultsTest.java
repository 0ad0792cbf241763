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
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.shard.Shard;
import dev.muster.core.simulation.World;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.LoopCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exact cases, on virtual time, of a fault that must stay small. The simulation searches for others. */
class SmallFaultsTest {
    private static final Duration DEBOUNCE = ofSeconds(1);
    private static final List<String> USERS =
            IntStream.range(0, 30).mapToObj(i -> "u" + i).toList();

    private final World world =
            new World(Map.of("presence.audience", "anyone", "presence.debounce", "1s", "repair.every", "0s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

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

    /** A shard that has just come back takes a message before its subscribers have returned. */
    @Test
    void privacyChangeArrivesThoughItsOwnChannelLosesIt() {
        world.connect(two, "u", "phone");
        Client watcher = world.connect(one, "watcher", "phone").watch("u");
        world.pass(ofSeconds(5));
        world.tamper = (channel, message) -> channel.equals("people") ? null : message;

        world.call(two, "PUT /v1/users/{id}/blocks/{other}", "", "u", "watcher");
        world.pass(ofSeconds(1));

        assertThat(watcher.statesOf("u")).containsExactly("online", "unknown");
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

    @Test
    void sharingChangeArrivesThoughItsOwnChannelsLoseIt() {
        world.befriend("u", "viewer");
        Client sharer = world.connect(one, "u", "phone").share("exact").at(1, 1);
        Client viewer = world.connect(two, "viewer", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(1));
        assertThat(viewer.nearby()).containsKey("u");
        Predicate<String> isSpare = Pattern.compile("^\\d+/").asPredicate();
        world.tamper = (channel, message) -> isSpare.test(channel) ? message : null;

        sharer.send("{'type':'sharing','enabled':false}");
        world.pass(ofSeconds(1));

        assertThat(viewer.nearby()).isEmpty();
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

        assertThat(world.callsDuring(() -> world.pass(ofSeconds(6)))).contains("inspect");
    }

    /** Which shard the node first finds to be back depends on how long it was cut off. */
    @ParameterizedTest
    @ValueSource(ints = {20, 21, 22, 23, 24, 25})
    void nodeThatWasForgottenAndDiesAsSoonAsItIsBackIsReapedAgain(int secondsCutOff) {
        String user = usersNotOn(world.numberOfShardOf("fleet")).get(0);
        Client watcher = world.connect(two, "watcher", "phone").watch(user);
        world.setCutOff(one, true);
        world.pass(ofSeconds(secondsCutOff));
        world.setCutOff(one, false);

        for (boolean welcomed = false; !welcomed; ) {
            Client attempt = world.dial(one).hello(world.token(user, ofDays(1)), "phone");
            world.pass(ofMillis(20));
            welcomed = attempt.isWelcomed();
        }
        one.process().kill();
        world.pass(ofSeconds(66));

        assertThat(watcher.statesOf(user)).containsExactly("offline", "online", "offline");
    }

    /** No node that knew it is left when the registry comes back. */
    @Test
    void nodeThatWasForgottenAndDiesWhileTheRegistryIsAwayIsReapedAgainByANewNode() {
        int registry = world.numberOfShardOf("fleet");
        String user = usersNotOn(registry).get(0);
        world.setCutOff(one, true);
        world.pass(ofSeconds(20));
        world.setAway(registry, true);
        world.setCutOff(one, false);
        world.pass(ofSeconds(5));
        Client client = world.dial(one).hello(world.token(user, ofDays(1)), "phone");
        world.pass(ofSeconds(1));
        assertThat(client.isWelcomed()).isTrue();
        one.process().kill();
        two.process().kill();
        world.pass(ofSeconds(15));
        world.setAway(registry, false);

        World.Host three = world.start("three");
        world.pass(ofSeconds(60));

        assertThat(accountOf(user).stored()).isEqualTo(State.OFFLINE);
        assertThat(three.engine().telemetry().total(Count.NODES_REAPED)).isEqualTo(1);
    }

    /** The others find that the shard is back only when their last check has timed out. */
    @Test
    void nodeThatStartsJustAsAShardComesBackPutsNobodyOfflineWhoseLeaseIsYetToBeRestored() {
        String user = usersNotOn(world.numberOfShardOf("fleet")).get(0);
        world.connect(one, user, "phone");
        world.setAway(world.numberOfShardOf(user), true);
        world.pass(ofSeconds(70));
        world.setAway(world.numberOfShardOf(user), false);

        world.connect(world.start("three"), user, "laptop").socket().close();
        world.settle();

        assertThat(accountOf(user).stored()).isEqualTo(State.ONLINE);
    }

    /** A node that joins doubts the store only if the others are silent, or say that they are restoring it. */
    @ParameterizedTest
    @ValueSource(ints = {20, 21, 22, 23, 24, 25})
    void nodeThatIsBackSaysThatItIsRestoringBeforeItBeats(int secondsCutOff) {
        world.setCutOff(two, true);
        world.setCutOff(one, true);
        world.pass(ofSeconds(secondsCutOff));
        world.setCutOff(one, false);

        List<String> calls = world.callsDuring(() -> world.pass(ofSeconds(3)));

        assertThat(calls).filteredOn(Set.of("claim", "beat")::contains).startsWith("claim", "beat");
    }

    @Test
    void helloWhoseLeaseRanOutWhileItsNodeWasFrozenPutsNobodyOnline() {
        Client watcher = world.connect(two, "watcher", "phone").watch("u");
        world.pass(ofSeconds(5));
        world.afterNext("add", () -> one.process().freeze(ofSeconds(70)));
        Client late = world.dial(one).hello(world.token("u", ofDays(1)), "phone");
        world.pass(ofSeconds(100));

        assertThat(late.closeCode()).isEqualTo(CloseCode.TRY_LATER.number());
        assertThat(watcher.statesOf("u")).containsOnly("offline");
    }

    /** A plain renewal would also shorten the lease of a newer connection of the device. */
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

        assertThat(calls).contains("take").doesNotContain("renew");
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
    void nodeThatDiesWhileItsRostersShardIsAwayIsStillReapedInTime() {
        World.Host doomed = Stream.of("three", "four", "five")
                .map(world::start)
                .filter(host -> world.numberOfShardOf(host.id()) != world.numberOfShardOf("fleet"))
                .findFirst()
                .orElseThrow();
        int shard = world.numberOfShardOf(doomed.id());
        String user = usersNotOn(shard).get(0);
        Client watcher = world.connect(two, usersNotOn(shard).get(1), "phone").watch(user);
        world.pass(ofSeconds(1));
        world.setAway(shard, true);
        world.dial(doomed).hello(world.token(user, ofDays(1)), "phone");
        world.pass(ofSeconds(5));

        doomed.process().kill();
        world.pass(ofSeconds(66));

        assertThat(watcher.statesOf(user)).containsExactly("offline", "online", "offline");
    }

    @Test
    void nodeThatWasCutOffUntilItWasReapedPutsItsWatchesBack() {
        Client user = world.connect(two, "u", "phone");
        Client watcher = world.connect(one, "watcher", "phone").watch("u");
        world.settle();
        world.setCutOff(one, true);
        world.pass(ofSeconds(15));
        assertThat(accountOf("u").watchers()).isEmpty();

        world.setCutOff(one, false);
        world.pass(ofSeconds(5));
        user.become("away");
        world.pass(DEBOUNCE.plusSeconds(1));

        assertThat(watcher.statesOf("u")).containsExactly("online", "away");
    }

    @Test
    void reapedNodePutsItsWatchesBackWhileTheRegistryIsAway() {
        int registry = world.numberOfShardOf("fleet");
        List<String> users = usersNotOn(registry);
        Client user = world.connect(two, users.get(0), "phone");
        Client watcher = world.connect(one, users.get(1), "phone").watch(users.get(0));
        world.settle();
        world.setCutOff(one, true);
        world.pass(ofSeconds(15));

        world.setAway(registry, true);
        world.setCutOff(one, false);
        world.pass(ofSeconds(8));
        user.become("away");
        world.pass(DEBOUNCE.plusSeconds(1));

        assertThat(watcher.statesOf(users.get(0))).containsExactly("online", "away");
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
    void viewerWhoComesBackIsNotShownAFriendUnderRulesThatCannotBeRead() {
        String friend = usersNotOn(0).get(0);
        int shard = world.numberOfShardOf(friend);
        String user = usersNotOn(shard).get(0);
        world.befriend(user, friend);
        Client sharer = world.connect(one, friend, "phone").share("exact").at(1, 1);
        Client viewer = world.connect(two, user, "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(10));
        viewer.at(2, 2);
        world.pass(ofSeconds(10));
        sharer.share("coarse");
        world.pass(ofSeconds(1));
        world.setAway(shard, true);

        viewer.at(1, 1);
        world.pass(ofSeconds(5));
        assertThat(viewer.nearby()).isEmpty();

        world.setAway(shard, false);
        world.pass(ofSeconds(5));
        assertThat(viewer.nearby().get(friend).get("precision").asText()).isEqualTo("coarse");
    }

    @Test
    void newConnectionIsNotSentAFriendWhosePrivacyIsBeingRead() {
        world.befriend("viewer", "stays", "leaves");
        Stream.of("stays", "leaves")
                .forEach(
                        user -> world.connect(one, user, "phone").share("exact").at(1, 1));
        Client phone = world.connect(two, "viewer", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(1));
        world.afterNext("unfriend", () -> world.holdDurableStoreFor(ofSeconds(1)));
        world.call(one, "DELETE /v1/users/{id}/friends/{other}", "", "viewer", "leaves");

        Client laptop = world.connect(two, "viewer", "laptop");
        int before = phone.frames("nearby").size();
        world.pass(ofSeconds(2));

        assertThat(phone.frames("nearby").stream().skip(before))
                .containsExactly(Client.tree("{'type':'nearby','friends':[],'gone':['leaves']}"));
        assertThat(laptop.frames("nearby"))
                .noneMatch(frame -> frame.get("friends").toString().contains("leaves"));
        assertThat(laptop.nearby()).containsOnlyKeys("stays");
    }

    @Test
    void sharingThatWasTurnedOffWithNoAnswerStillReachesTheViewers() {
        world.befriend("u", "viewer");
        Client sharer = world.connect(one, "u", "phone").share("exact").at(1, 1);
        Client viewer = world.connect(two, "viewer", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(1));
        assertThat(viewer.nearby()).containsKey("u");

        world.conditions.answersLost = 1;
        sharer.send("{'type':'sharing','enabled':false}");
        world.pass(ofMillis(1));
        world.conditions.answersLost = 0;
        world.pass(ofSeconds(4));

        assertThat(sharer.lastAnswer().get("code").asText()).isEqualTo("unavailable");
        assertThat(viewer.nearby()).isEmpty();
    }

    @Test
    void readingAnOfflineUserNeedsOnlyTheirOwnShard() {
        world.setAway(0, true);
        world.pass(ofSeconds(5));

        assertThat(world.presence(one, usersNotOn(0).get(0)).get("state").asText())
                .isEqualTo("offline");
    }

    @Test
    void partialQueryDoesNotTellAnInvisibleUserFromTheirNeighbours() {
        List<String> stranded = USERS.stream()
                .filter(user -> world.numberOfShardOf(user) == 0)
                .limit(2)
                .toList();
        world.call(one, "PATCH /v1/users/{id}/profile", "{'invisible':true}", stranded.get(0));
        world.setAway(0, true);
        world.pass(ofSeconds(5));

        JsonNode answer = world.await(world.callAsync(
                one,
                new Identity.User(new UserId("viewer"), Instant.EPOCH, Instant.MAX),
                "POST /v1/presence/query?partial=true",
                Client.json("{'users':%s}", stranded)));

        assertThat(answer.get("users"))
                .containsExactlyElementsOf(stranded.stream()
                        .map(user -> Client.tree("{'user':%s,'state':'unknown','unavailable':true}", user))
                        .toList());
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

        LoopCheck.run(true, () -> {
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

    private AccountSnapshot accountOf(String user) {
        return Futures.join(world.storeOf(user).leases().inspect(new UserId(user), Set.of()));
    }

    private List<String> usersNotOn(int shard) {
        return USERS.stream()
                .filter(user -> world.numberOfShardOf(user) != shard)
                .toList();
    }
}
