package dev.muster.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.drills.Drill;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Settings;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Inspector;
import dev.muster.core.testing.Prerequisites;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each drill on a lab of its own, since a finding lingers for 30 s. The time that each took is printed. */
@Tag("heavy")
class DrillFindingsTest {
    static Stream<Arguments> drills() {
        return Stream.of(
                drill("kill a node", Drill.KILL_NODE, FindingKind.NODE_SILENT, "lab-2"),
                drill("fail a shard", Drill.FAIL_SHARD, FindingKind.STORE_RESTORED, "failed over"),
                drill("lose the live store", Drill.LOSE_LIVE_STORE, FindingKind.STORE_RESTORED, "lost data"),
                drill("reconnect storm", Drill.RECONNECT_STORM, FindingKind.CONNECTIONS_LOST, "onnections"),
                drill("stall a node", Drill.STALL_NODE, FindingKind.LOOP_STALLED, "lab-2"),
                drill("slow a shard", Drill.SLOW_SHARD, FindingKind.SHARD_SLOW, "is slow"),
                drill("flood", Drill.FLOOD, FindingKind.USER_FLOODING, "One user"),
                drill("bad release", Drill.BAD_RELEASE, FindingKind.FLAPPING, "android/5.0.0"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("drills")
    void drillRaisesItsFinding(String name, Drill drill, FindingKind kind, String text) {
        Prerequisites.redis();
        try (Lab lab = Lab.start(400);
                Attachment attachment = Attachment.open(lab.stores(), Settings.defaults())) {
            Inspector inspector = attachment.inspector();
            await().until(() -> inspector.fleet().join().load().totals().connections() > 340);
            await().until(() -> inspector.monitoring().health().join().level() == Health.Severity.OK);

            long began = System.nanoTime();
            lab.drills().start(drill).join();

            await().untilAsserted(() -> assertThat(
                            inspector.monitoring().health().join().findings())
                    .anyMatch(
                            finding -> finding.kind() == kind && finding.text().contains(text)));
            System.out.printf("%s: %s after %.1f s%n", name, kind.word(), (System.nanoTime() - began) / 1e9);
        }
    }

    private static Arguments drill(String name, Drill drill, FindingKind kind, String text) {
        return Arguments.of(name, drill, kind, text);
    }
}
