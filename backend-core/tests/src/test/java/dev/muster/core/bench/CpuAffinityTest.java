package dev.muster.core.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.model.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class CpuAffinityTest {
    @TempDir
    Path folder;

    @Test
    void theServersAndTheGeneratorEachGetTheirCpus() throws IOException {
        try (ChildProcess server = idleProcess();
                ChildProcess generator = idleProcess()) {
            String all = cpusOf(server);
            String first = all.replaceFirst("\\D.*", "");
            String last = all.replaceFirst(".*\\D", "");

            new CpuAffinity(first, null).apply(List.of(server.pid()), generator.pid());
            assertThat(List.of(cpusOf(server), cpusOf(generator))).containsExactly(first, all);

            new CpuAffinity(null, last).apply(List.of(server.pid()), generator.pid());
            assertThat(List.of(cpusOf(server), cpusOf(generator))).containsExactly(first, last);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "99999", "--help"})
    void aListOfNoCpusIsRefusedByName(String cpus) {
        try (ChildProcess generator = idleProcess()) {
            assertThatThrownBy(() -> new CpuAffinity(null, cpus).apply(List.of(), generator.pid()))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("Cannot run on the CPUs \"" + cpus + "\"");
        }
    }

    private ChildProcess idleProcess() {
        return ChildProcess.start(List.of("sleep", "600"), Map.of(), folder.resolve("output"));
    }

    private static String cpusOf(ChildProcess process) throws IOException {
        return Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"))
                .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
    }
}
