package dev.muster.core.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.cli.Muster;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Only another process can tell whether this one still holds a lock. */
class FolderLockTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void refusalsInTheSameProcessLeaveTheLockHeldUnderEverySpellingOfTheFolder() throws IOException {
        Node first = deployment.startNode("one");
        Path link = Files.createSymbolicLink(deployment.folder().resolve("link"), deployment.data());

        assertThatThrownBy(() -> deployment.startNode("two")).hasMessageContaining("locked");
        for (Path spelling : List.of(deployment.data(), link, deployment.data().resolve("../data/."))) {
            DataFolder folder = new DataFolder(spelling);
            assertThatThrownBy(() -> folder.lock(true)).hasMessageContaining("locked");
            assertThatThrownBy(() -> folder.lock(false)).hasMessageContaining("locked");
            assertThatThrownBy(() -> folder.checkNotInUse("operator")).hasMessageContaining("locked");
        }
        assertThat(nodeInAnotherProcess()).contains("locked");

        first.close();
        new DataFolder(link).checkNotInUse("operator");
        new DataFolder(link).lock(true).close();
    }

    @Test
    void nodeOnRedisThatStopsLeavesItsNeighboursLockHeld() throws Exception {
        DataFolder folder = new DataFolder(deployment.data());
        deployment.own(folder.lock(false));
        AutoCloseable neighbour = folder.lock(false);
        neighbour.close();
        neighbour.close();

        assertThat(nodeInAnotherProcess()).contains("locked");
    }

    private String nodeInAnotherProcess() {
        try (ChildProcess node = ChildProcess.start(
                ChildProcess.java(
                        List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + deployment.folder()),
                        Muster.class.getName(),
                        List.of(
                                "node",
                                "--port",
                                "0",
                                "--api-port",
                                "0",
                                "--data",
                                deployment.data().toString())),
                Map.of(),
                deployment.folder().resolve("other.log"))) {
            await().until(() -> !node.isAlive() || node.output().contains("ready"));
            return node.output();
        }
    }
}
