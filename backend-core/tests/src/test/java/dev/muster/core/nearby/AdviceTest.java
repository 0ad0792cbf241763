package dev.muster.core.nearby;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Position;
import dev.muster.core.sim.Population;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdviceTest {
    private static final Position START = new Position(48.1, 11.6);

    private final World world = new World(Map.of());
    private final World.Host node = world.start("one");
    private final Client user = world.connect(node, "user", "phone").share("exact");
    private double north;

    @Test
    void adviceFollowsTheUsersOwnSpeed() {
        assertThat(List.of(
                        go(0, 0),
                        go(30, 42),
                        go(30, 400),
                        go(15, 200),
                        go(15, 20),
                        go(30, 6),
                        go(180, -9),
                        go(180, 250)))
                .containsExactly(30, 30, 15, 15, 30, 180, 180, 30);
    }

    @Test
    void noiseBetweenFixesASecondApartIsNotTakenForDriving() {
        assertThat(IntStream.range(0, 60).map(second -> go(1, second % 2 == 0 ? 8 : -8)))
                .doesNotContain(15)
                .endsWith(180);
    }

    @Test
    void stillUserStaysOnTheListForTwiceTheirLongAdvice() {
        world.befriend("user", "viewer");
        Client viewer = world.connect(world.start("two"), "viewer", "phone").share("exact");
        go(0, 0);
        assertThat(go(30, 0)).isEqualTo(180);

        world.pass(ofSeconds(359));
        viewer.at(START.latitude(), START.longitude());
        world.settle();
        assertThat(viewer.nearby()).containsOnlyKeys("user");
        world.pass(ofSeconds(1));
        assertThat(viewer.nearby()).isEmpty();
    }

    /** Returns the advised interval, in seconds. */
    private int go(int seconds, double meters) {
        world.pass(ofSeconds(seconds));
        north += meters;
        user.at(Population.shifted(START, north, 0));
        world.settle();
        return user.lastAnswer().get("nextMs").asInt() / 1000;
    }
}
