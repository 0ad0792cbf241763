package dev.muster.core.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Position;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Inspector;
import dev.muster.core.sim.Population;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Policies on a real Redis Cluster, set as an operator sets them. */
class HotCellFaultsTest {
    private static final Position HERE = new Position(51.57, -0.3033);

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void everyFixArrivesThroughEachChangeOfPolicyAndAPinOutlivesAnEmptiedRedis() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        TestDeployment.Host one =
                deployment.on(redis.uri()).set("limits.frame-rate", 1_000).start("one");
        one.service().befriend("mover", "outsider");
        Client mover = one.connect("mover", "phone").share("exact");
        Client outsider = deployment
                .start("two")
                .connect("outsider", "phone")
                .share("exact")
                .at(Population.shifted(HERE, 0, -1_000));
        Inspector inspector = deployment.attach().inspector();
        AtomicInteger fixes = new AtomicInteger();
        Runnable move = () -> {
            Position next = Population.shifted(HERE, fixes.incrementAndGet() / 10.0, 0);
            mover.at(next);
            await().until(() -> outsider.nearby().containsKey("mover")
                    && outsider.nearby().get("mover").get("latitude").asDouble() == next.latitude());
        };

        for (CellMode mode : List.of(CellMode.SPLIT, CellMode.DIRECT, CellMode.CELL, CellMode.SPLIT)) {
            assertThat(deployment
                            .muster("cells", "gcpv3", "--pin", mode.word(), "--for", "1h")
                            .out())
                    .contains("Pinned to " + mode.word());
            await().until(() -> {
                move.run();
                CellReport cell = inspector.cell("gcpv3").join();
                return cell.line().policy().mode() == mode
                        && cell.line().leaving() == null
                        && cell.behind().isEmpty();
            });
            move.run();
            List<String> subscribedOn = redis.primaries().stream()
                    .filter(port -> !redis.on(port, server -> server.pubsubShardChannels("muster:cell:gcpv3*"))
                            .isEmpty())
                    .map(port -> "127.0.0.1:" + port)
                    .toList();
            assertThat(subscribedOn)
                    .containsExactlyInAnyOrderElementsOf(
                            mode == CellMode.DIRECT
                                    ? List.of()
                                    : inspector.cell("gcpv3").join().shards());
        }
        assertThat(outsider.frames("nearby"))
                .allMatch(frame -> frame.get("gone").isEmpty());

        SharedRedis.CLUSTER.emptied();
        await().untilAsserted(() -> assertThat(deployment.muster("cells").out()).contains("gcpv3  split"));
    }
}
