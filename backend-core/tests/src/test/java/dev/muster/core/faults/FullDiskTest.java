package dev.muster.core.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.TestDeployment.Host;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A limit on the size of a process's files fails its writes as a quota does. */
@EnabledOnOs(OS.LINUX)
class FullDiskTest {
    @Test
    void nodeNamesAFullDiskAndRecoversWithNoWriteToPromptIt() throws Exception {
        try (TestDeployment deployment = new TestDeployment()) {
            Host node = deployment.launch("one");
            String folder = deployment.data().toString();
            node.service().befriend("ada", "bo");
            assertThat(problem(node).isMissingNode()).isTrue();

            limitFiles(node, Long.toString(Files.size(deployment.data().resolve("muster.db-wal"))));
            for (int i = 0; i < 5; i++) {
                assertThat(node.service()
                                .send("PUT", "/v1/users/ada/friends/cy", "")
                                .status())
                        .isEqualTo(503);
            }

            assertThat(node.process().output()).containsOnlyOnce("is full");
            await().untilAsserted(() -> assertThat(problem(node).asText()).contains(folder, "is full"));
            assertThat(deployment.muster("status").out()).contains("Node one: ", folder, "is full");
            assertThat(node.service().get("/v1/users/ada/friends").body())
                    .contains("bo")
                    .doesNotContain("cy");

            limitFiles(node, "unlimited");

            await().until(() -> problem(node).isMissingNode());
            node.service().befriend("ada", "cy");
            assertThat(node.process().output()).containsOnlyOnce("is full").containsOnlyOnce("has room again");
        }
    }

    private static JsonNode problem(Host node) {
        return node.as(Role.OPERATOR).get("/v1/ops/fleet").json().at("/nodes/0/storeProblem");
    }

    private static void limitFiles(Host node, String bytes) throws IOException, InterruptedException {
        Process prlimit = new ProcessBuilder(
                        "prlimit", "--pid", Long.toString(node.process().pid()), "--fsize=" + bytes + ":")
                .start();
        assertThat(prlimit.waitFor()).isZero();
    }
}
