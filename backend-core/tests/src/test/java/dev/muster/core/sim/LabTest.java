package dev.muster.core.sim;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.node.Attachment;
import dev.muster.core.node.Settings;
import dev.muster.core.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LabTest {
    @Test
    @Tag("heavy")
    void labRunsSixServersAndTwoNodesUnderLoadAndLeavesNothingBehind() {
        Prerequisites.redis();
        Set<ProcessHandle> before = ProcessHandle.current().children().collect(toSet());
        Path data;
        try (Lab lab = Lab.start(50);
                Attachment attachment = Attachment.open(lab.stores(), Settings.defaults())) {
            data = lab.stores().data();
            assertThat(attachment.inspector().shards().join().servers()).hasSize(6);
            await().untilAsserted(() -> assertThat(
                            attachment.inspector().fleet().join().nodes())
                    .hasSize(2)
                    .allMatch(node -> node.connections() > 0));
        }
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
        assertThat(data).doesNotExist();
    }

    @Test
    void sameSeedGivesTheSamePopulation() {
        assertThat(Population.of(500, 7)).isEqualTo(Population.of(500, 7)).isNotEqualTo(Population.of(500, 8));
        assertThat(Population.of(500, 7).people()).hasSize(500);
    }
}
