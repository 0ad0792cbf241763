package dev.muster.core.presence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GatheredChangesTest {
    private static final Duration DEBOUNCE = ofSeconds(5);
    private static final List<String> USERS =
            IntStream.range(0, 20).mapToObj(i -> "u" + i).toList();

    private final World world = new World(Map.of("presence.audience", "anyone"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final List<Client> phones =
            USERS.stream().map(user -> world.connect(one, user, "phone")).toList();
    private final Client watcher = world.connect(two, "watcher", "phone").watch(USERS.toArray(String[]::new));

    @BeforeEach
    void settle() {
        world.pass(ofSeconds(1));
    }

    @Test
    void changesOfBothWorkersShareOnePublishAndAreNoLaterForIt() {
        phones.forEach(phone -> phone.become("away"));

        world.pass(DEBOUNCE.minusMillis(10));
        assertThat(USERS).map(watcher::stateOf).containsOnly("online");
        world.pass(ofMillis(60));
        assertThat(USERS).map(watcher::stateOf).containsOnly("away");
        Telemetry sender = one.engine().telemetry();
        assertThat(List.of(sender.total(Count.CHANGE_PUBLISHES), sender.total(Count.CHANGES_PUBLISHED)))
                .containsExactly(1L, 20L);
    }

    @Test
    void twoPushesAboutOneUserAreStillAWholeDebounceApart() {
        phones.get(0).become("away");
        world.pass(DEBOUNCE.minusMillis(50));
        phones.get(0).become("online");

        world.pass(DEBOUNCE.plusMillis(30));
        assertThat(watcher.statesOf("u0")).containsExactly("online", "away");
        world.pass(ofMillis(70));
        assertThat(watcher.statesOf("u0")).containsExactly("online", "away", "online");
    }

    @Test
    void nodeThatStopsPublishesWhatItHasGathered() {
        phones.get(0).become("away");
        world.pass(ofMillis(20));
        world.await(one.engine().stop());
        one.process().kill();

        world.pass(DEBOUNCE.plusSeconds(1));
        assertThat(watcher.stateOf("u0")).isEqualTo("away");
    }
}
