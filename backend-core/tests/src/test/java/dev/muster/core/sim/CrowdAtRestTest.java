package dev.muster.core.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.ops.MonitoringQueries;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The demo's own simulated users on three nodes, on virtual time. */
class CrowdAtRestTest {
    private final World world = new World(Map.of());
    private final List<World.Host> hosts =
            Stream.of("one", "two", "three").map(world::start).toList();

    @Test
    void startAndFirstMinutesRaiseNoFinding() {
        comeAndGoFor(ofMinutes(4), 130);
    }

    @Test
    @Tag("heavy")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void anHourRaisesNoFinding() {
        comeAndGoFor(ofHours(1), 500);
    }

    @Test
    @Tag("heavy")
    void crowdArrivesNoFasterThanSlowNodesCanWelcomeIt() {
        Crowd crowd = crowdOf(Population.of(2_000, 1), new RandomWalks(2_000));
        world.setServiceTime(ofMillis(3));

        crowd.arrive(1_500);
        world.pass(ofMinutes(1));

        Crowd.Figures figures = world.await(crowd.figures());
        assertThat(figures.connected()).isGreaterThan(1_800);
        assertThat(hosts.stream()
                        .mapToLong(host -> host.engine().telemetry().total(Count.HELLOS_REFUSED))
                        .sum())
                .as("refused hellos, which are a finding from 5 in 100")
                .isLessThan(figures.welcomes() / 20);
    }

    private Crowd crowdOf(Population population, Mobility mobility) {
        Futures.join(world.durable.directory().befriend(population.friendships()));
        return new Crowd(
                population,
                mobility,
                Crowd.RECONNECT_WITHIN,
                hosts.stream()
                        .map(host -> InProcessSocket.dialer(host.engine()))
                        .toList(),
                world.signer(),
                hosts.get(0).process());
    }

    private void comeAndGoFor(Duration time, int fewestWelcomes) {
        hosts.forEach(host -> host.engine().watchHealth(null));
        Residents residents = new Residents(150, 1);
        residents.readStreets();
        residents.placed().join();
        Crowd crowd = crowdOf(residents.population(), residents);
        MonitoringQueries monitoring = hosts.get(0).engine().inspector().monitoring();

        crowd.arrive(1_500);
        for (int second = 0; second < time.toSeconds(); second += 10) {
            world.pass(ofSeconds(10));
            assertThat(world.await(monitoring.health()).findings())
                    .as("after %d s", second)
                    .isEmpty();
        }

        assertThat(world.await(crowd.figures()).welcomes())
                .as("users came and went")
                .isGreaterThan(fewestWelcomes);
        assertThat(world.await(monitoring.incidents(TimeRange.last(ofHours(2), world.time.now())))
                        .incidents())
                .isEmpty();
    }
}
