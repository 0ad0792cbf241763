package dev.muster.core.presence;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A hello that is refused because the store's answer was lost, although the store gave it the lease, which is 60 s. */
class FailedHelloTest {
    private final World world = new World(Map.of("presence.debounce", "0s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private Client watcher;

    @BeforeEach
    void watch() {
        world.befriend("watcher", "u");
        watcher = world.connect(two, "watcher", "phone").watch("u");
        world.settle();
    }

    @Test
    void drainedDeviceStaysOnlineUntilItTriesAgain() {
        world.connect(one, "u", "phone");
        world.await(one.engine().drain());

        failHello();
        world.pass(ofSeconds(30));
        world.connect(two, "u", "phone");
        world.pass(ofMinutes(3));

        assertThat(watcher.statesOf("u")).containsExactly("offline", "online");
    }

    @Test
    void deviceWhoseSocketBrokeStaysOnlineUntilItTriesAgain() {
        world.connect(one, "u", "phone").socket().abort();
        world.pass(ofSeconds(1));

        failHello();
        world.connect(two, "u", "phone");
        world.pass(ofMinutes(3));

        assertThat(watcher.statesOf("u")).containsExactly("offline", "online");
    }

    @Test
    void drainedDeviceThatGivesUpGoesOfflineALeaseAfterItsHello() {
        world.connect(one, "u", "phone");
        world.await(one.engine().drain());

        failHello();
        world.pass(ofSeconds(58));

        assertThat(watcher.statesOf("u")).containsExactly("offline", "online", "offline");
    }

    @Test
    void userWhoWasOfflineIsOfflineAgainAtOnce() {
        failHello();

        assertThat(world.presence(one, "u").get("state").asText()).isEqualTo("offline");
    }

    /** Takes 4 s. The node writes its roster first, and then takes the lease. */
    private void failHello() {
        world.afterNext("add", () -> {
            world.conditions.answersLost = 1;
            world.afterNext("take", () -> world.conditions.answersLost = 0);
        });
        Client refused = world.connect(two, "u", "phone");
        world.pass(ofSeconds(4));
        assertThat(refused.closeCode()).isEqualTo(1013);
    }
}
