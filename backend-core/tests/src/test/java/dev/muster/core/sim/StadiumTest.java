package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.ops.Forecast;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StadiumTest {
    private static final Forecast.Crowd CROWD = new Forecast.Crowd(200, 5, 2, 100);

    private final World world = new World(Map.of("nearby.interval", "5s", "limits.connections", "200"));
    private final World.Host node = world.start("one");
    private final Stadium stadium = new Stadium(CROWD, node.process());

    @Test
    void thoseWhomASlowNodeRefusesComeBackSoNoPushIsMissing() {
        world.durable.directory().befriend(stadium.friendships()).join();
        world.setServiceTime(ofMillis(50));
        CompletableFuture<Void> filled = fill();
        world.pass(ofSeconds(2));
        world.setServiceTime(Duration.ZERO);
        world.pass(ofSeconds(20));
        assertThat(filled).isCompleted();
        assertThat(node.engine().telemetry().total(Count.HELLOS_REFUSED)).isPositive();

        Stadium.Score score = world.await(stadium.score(ofSeconds(5), ofSeconds(1)));

        assertThat(score.fixes()).isBetween(199L, 201L);
        assertThat(score.seen()).isEqualTo(score.fixes() * CROWD.friends());
    }

    @Test
    void crowdThatDoesNotFitFailsWithTheNodesReason() {
        world.connect(node, "ada", "phone");
        CompletableFuture<Void> filled = fill();
        world.pass(ofSeconds(40));

        assertThatThrownBy(() -> filled.getNow(null)).hasMessageContaining("limits.connections");
    }

    private CompletableFuture<Void> fill() {
        return stadium.fill(List.of(InProcessSocket.dialer(node.engine())), world.signer());
    }
}
