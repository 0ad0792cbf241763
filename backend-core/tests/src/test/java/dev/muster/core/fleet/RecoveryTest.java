package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.core.model.Page;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A minimal case for each known way in which recovery can go wrong. The simulation searches for others. */
class RecoveryTest {
    private final World world =
            new World(Map.of("presence.audience", "anyone", "presence.debounce", "0s", "repair.every", "0s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    @Test
    void nodeThatJoinsJustAfterAnOutageDeclaresNobodyOffline() {
        world.connect(one, "u", "phone");
        Client watcher = world.connect(two, "watcher", "phone").watch("u");
        world.settle();
        world.conditions.liveStoreDown = true;
        world.pass(ofSeconds(90));

        one.process().freeze(ofSeconds(3));
        world.conditions.liveStoreDown = false;
        world.start("newcomer");
        world.pass(ofSeconds(30));

        assertThat(watcher.statesOf("u")).containsExactly("online");
    }

    /** The parameter shifts the thaw across every phase of the reaper's heartbeats and retries. */
    @ParameterizedTest(name = "thawed {0} ms later")
    @MethodSource("phases")
    void reaperWhoseSaveOutlastsAFreezeLeavesTheRestoredConnectionForTheNextReaper(int phase) {
        world.connect(one, "u", "phone");
        Client watcher = world.connect(two, "watcher", "phone").watch("u");
        world.settle();
        world.conditions.durableStoreDown = true;
        one.process().freeze(ofSeconds(90).plusMillis(phase));
        world.pass(ofSeconds(90).plusMillis(phase + 300));
        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(1));
        assertThat(watcher.stateOf("u")).isEqualTo("online");

        assertThat(world.storeOf(one.id().toString())
                        .rosters()
                        .connections()
                        .page(RosterId.of(one.id()), Page.START, 10)
                        .join()
                        .items())
                .extracting(entry -> entry.user().value())
                .containsExactly("u");
    }

    static IntStream phases() {
        return IntStream.range(0, 30).map(step -> step * 170);
    }

    @Test
    void releaseThatAFailoverUndoesIsMadeAgainWithItsTime() {
        Client client = world.connect(one, "u", "phone");
        world.pass(ofSeconds(20));
        Instant closed = world.time.now();
        client.socket().close();
        world.pass(ofSeconds(1));

        world.rollBack(ofSeconds(3));
        world.pass(ofSeconds(13));

        assertThat(lastSeen("u")).isCloseTo(closed, within(10, ChronoUnit.MILLIS));
    }

    @Test
    void sharingThatAFailoverTurnsBackOnStaysOffForOldAndNewViewers() {
        world.befriend("u", "old", "new");
        Client sharer = world.connect(one, "u", "phone").share("exact").at(1, 1);
        Client old = world.connect(two, "old", "phone").share("exact").at(1, 1);
        world.pass(ofSeconds(5));
        sharer.send("{'type':'sharing','enabled':false}");
        world.pass(ofSeconds(1));
        int frames = old.frames("nearby").size();

        world.rollBack(ofSeconds(3));
        world.pass(ofSeconds(2));
        Client fresh = world.connect(two, "new", "phone").share("exact").at(1, 1);
        sharer.at(1, 1.001);
        world.pass(ofSeconds(30));

        assertThat(sharer.lastAnswer().get("code").asText()).isEqualTo("not_sharing");
        assertThat(old.frames("nearby")).hasSize(frames);
        assertThat(fresh.frames("nearby")).isEmpty();
    }

    @Test
    void lastSeenAfterAnOutageIsTheLatestDevicesWhicheverIsReleasedFirst() {
        Client phone = world.connect(one, "u", "phone");
        Client laptop = world.connect(one, "u", "laptop");
        world.conditions.liveStoreDown = true;
        phone.socket().close();
        world.pass(ofSeconds(80));
        Instant closed = world.time.now();
        laptop.socket().close();
        world.pass(ofSeconds(5));

        world.conditions.liveStoreDown = false;
        world.pass(ofSeconds(20));

        assertThat(lastSeen("u")).isCloseTo(closed, within(10, ChronoUnit.MILLIS));
    }

    @Test
    void lastSeenIsTheNodesLastBeatWhenTheLeaseWasLostWithIt() {
        String user = IntStream.range(0, 20)
                .mapToObj(i -> "u" + i)
                .filter(id -> !world.storeOf(id).equals(world.storeOf(one.id().toString())))
                .findFirst()
                .orElseThrow();
        world.connect(one, user, "phone");
        world.pass(ofSeconds(20));
        Instant killed = world.time.now();
        one.process().kill();
        world.emptyShardOf(user);
        world.pass(ofSeconds(30));

        assertThat(lastSeen(user)).isBetween(killed.minusSeconds(1), killed);
    }

    private Instant lastSeen(String user) {
        return Instant.parse(world.presence(two, user).get("lastSeen").asText());
    }
}
