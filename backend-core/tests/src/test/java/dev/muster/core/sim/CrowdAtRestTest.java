package dev.muster.core.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.ops.MonitoringQueries;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.simulation.World;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrowdAtRestTest {
    /** The demo's own simulated users on three nodes, on virtual time. */
    @Test
    void anHourOfOrdinaryComingAndGoingRaisesNoFinding() {
        World world = new World(Map.of());
        List<World.Host> hosts =
                Stream.of("one", "two", "three").map(world::start).toList();
        hosts.forEach(host -> host.engine().watchHealth(null));
        Population population = Population.of(150, 1);
        Futures.join(world.durable.directory().befriend(population.friendships()));
        Crowd crowd = new Crowd(
                population,
                hosts.stream()
                        .map(host -> InProcessSocket.dialer(host.engine()))
                        .toList(),
                world.signer(),
                hosts.get(0).process());
        MonitoringQueries monitoring = hosts.get(0).engine().inspector().monitoring();

        crowd.arrive(1_500);
        for (int second = 0; second < 3_600; second += 10) {
            world.pass(ofSeconds(10));
            assertThat(world.await(monitoring.health()).findings())
                    .as("after %d s", second)
                    .isEmpty();
        }

        assertThat(world.await(crowd.figures()).welcomes())
                .as("users came and went")
                .isGreaterThan(500);
        assertThat(world.await(monitoring.incidents(TimeRange.last(ofHours(2), world.time.now())))
                        .incidents())
                .isEmpty();
    }
}
