package dev.muster.core.fleet;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.gateway.CloseCode;
import dev.muster.core.model.State;
import dev.muster.core.presence.Account;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node joins, comes back or dies while some part of the store is away. */
class ReturningNodesTest extends TwoNodesOnShards {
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

    /** The shard stops just before the reaper settles the user, and their other lease runs out meanwhile. */
    @ParameterizedTest
    @ValueSource(ints = {70, 71, 72, 73, 74, 75})
    void reaperThatAShardHeldUpWaitsForTheLeasesToBeRestored(int secondsAway) {
        String user = usersNotOn(world.numberOfShardOf("fleet")).get(0);
        world.connect(one, user, "phone");
        world.connect(two, user, "laptop");
        Account online = accountOf(user).account();
        two.process().kill();
        world.pass(ofSeconds(55));
        world.setServiceTime(ofMillis(20));
        for (boolean looked = false; !looked; ) {
            looked = world.callsDuring(() -> world.pass(ofMillis(1))).contains("inspect");
        }
        world.pass(ofMillis(10));

        world.setAway(world.numberOfShardOf(user), true);
        world.setServiceTime(Duration.ZERO);
        world.pass(ofSeconds(secondsAway));
        world.setAway(world.numberOfShardOf(user), false);
        world.pass(ofSeconds(20));

        assertThat(accountOf(user).account().revision()).isEqualTo(online.revision());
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
}
