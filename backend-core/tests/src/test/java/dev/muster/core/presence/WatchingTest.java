package dev.muster.core.presence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchingTest {
    private static final String PROFILE = "PATCH /v1/users/{id}/profile";

    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private Client friend;
    private Client watcher;

    @BeforeEach
    void connectTwoFriends() {
        world.befriend("watcher", "friend", "absent");
        friend = world.connect(one, "friend", "phone");
        watcher = world.connect(two, "watcher", "phone").watch("friend", "absent", "stranger");
        world.settle();
    }

    @Test
    void newlyListedUsersArriveAtOnceInOneFrame() {
        assertThat(watcher.frames("presence")).hasSize(1);
        assertThat(watcher.stateOf("friend")).isEqualTo("online");
        assertThat(watcher.sees("absent")).isEqualTo(Client.tree("{'user':'absent','state':'offline','revision':0}"));
        assertThat(watcher.sees("stranger")).isEqualTo(Client.tree("{'user':'stranger','state':'unknown'}"));
    }

    @Test
    void windowIsFixedAndEndsWithTheFinalState() {
        friend.become("away");
        world.pass(ofSeconds(4));
        friend.socket().close();
        world.pass(ofMillis(900));
        assertThat(watcher.statesOf("friend")).containsExactly("online");
        world.pass(ofMillis(200));
        assertThat(watcher.statesOf("friend")).containsExactly("online", "offline");
        assertThat(watcher.sees("friend").has("lastSeen")).isTrue();
    }

    @Test
    void flapWithinAWindowIsNeverPushed() {
        friend.socket().close();
        world.pass(ofSeconds(1));
        world.connect(one, "friend", "phone");
        world.pass(ofMinutes(1));
        assertThat(watcher.statesOf("friend")).containsExactly("online");
    }

    @Test
    void friendWhoIsNotWatchingHearsNothing() {
        watcher.watch("absent");
        friend.become("away");
        world.pass(ofSeconds(10));
        assertThat(watcher.frames("presence")).hasSize(1);
        assertThat(Futures.join(world.storeOf("friend").leases().inspect(new UserId("friend"), Set.of()))
                        .watchers())
                .isEmpty();
    }

    @Test
    void lostMessageIsRecoveredByTheRegularReread() {
        world.conditions.messagesLost = 1;
        friend.become("away");
        world.pass(ofMinutes(4));
        assertThat(watcher.stateOf("friend")).isEqualTo("online");
        world.pass(ofSeconds(70));
        assertThat(watcher.stateOf("friend")).isEqualTo("away");
    }

    @Test
    void goingInvisibleShowsAsOfflineAtOnceAndHidesEveryChange() {
        world.call(one, PROFILE, "{'invisible':true}", "friend");
        world.settle();
        assertThat(watcher.sees("friend")).isEqualTo(Client.tree("{'user':'friend','state':'offline','revision':0}"));
        friend.socket().close();
        world.pass(ofSeconds(10));
        assertThat(watcher.statesOf("friend")).containsExactly("online", "offline");
    }

    @Test
    void hidingLastSeenStripsTheTimeAndTheRevision() {
        world.call(one, PROFILE, "{'hideLastSeen':true}", "friend");
        friend.socket().close();
        world.pass(ofSeconds(6));
        JsonNode stripped = Client.tree("{'user':'friend','state':'offline','revision':0}");
        assertThat(watcher.sees("friend")).isEqualTo(stripped);
        assertThat(readAs("watcher")).isEqualTo(stripped);
        assertThat(readAs("friend").has("lastSeen")).isTrue();
        assertThat(world.presence(one, "friend").has("lastSeen")).isTrue();
    }

    @Test
    void friendshipReachesOpenConnectionsPastTheDebounce() {
        world.call(one, "DELETE /v1/users/{id}/friends/{other}", "", "friend", "watcher");
        world.call(one, "PUT /v1/users/{id}/friends/{other}", "", "stranger", "watcher");
        world.settle();
        assertThat(watcher.stateOf("friend")).isEqualTo("unknown");
        assertThat(watcher.stateOf("stranger")).isEqualTo("offline");
    }

    @Test
    void friendshipThatCannotBeCheckedGivesUnknownUntilItCan() {
        world.befriend("late", "friend");
        Client late = world.connect(one, "late", "phone");
        world.conditions.durableStoreDown = true;
        late.watch("friend");
        world.pass(ofSeconds(5));
        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(5));
        assertThat(late.statesOf("friend")).containsExactly("unknown", "online");
    }

    @Test
    void settingOpensPresenceToAnyone() {
        World open = new World(Map.of("presence.audience", "anyone"));
        World.Host host = open.start("one");
        open.connect(host, "stranger", "phone");
        Client anyone = open.connect(host, "anyone", "phone").watch("stranger");
        open.settle();
        assertThat(anyone.stateOf("stranger")).isEqualTo("online");
    }

    private JsonNode readAs(String viewer) {
        return world.await(world.callAsync(
                two,
                new Identity.User(new UserId(viewer), Instant.EPOCH, Instant.MAX),
                "GET /v1/users/{id}/presence",
                "",
                "friend"));
    }
}
