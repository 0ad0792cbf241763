package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Polling;
import dev.muster.core.local.TempFolder;
import dev.muster.core.model.Refusal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a benchmark's servers and its load generator on their own CPUs, with Linux's {@code taskset}. On shared CPUs, a
 * generator that offers more leaves the servers less. Each list is like {@code 0,2-3}, or null for any CPU.
 */
public record CpuAffinity(
        @Nullable String servers, @Nullable String generator) {
    void apply(List<Long> serverPids, long generatorPid) {
        serverPids.forEach(pid -> pin(pid, servers));
        pin(generatorPid, generator);
    }

    private static void pin(long pid, @Nullable String cpus) {
        if (cpus == null) {
            return;
        }
        try (TempFolder folder = TempFolder.create("affinity");
                ChildProcess taskset = ChildProcess.start(
                        List.of("taskset", "--all-tasks", "--pid", "--cpu-list", "--", cpus, Long.toString(pid)),
                        Map.of(),
                        folder.path().resolve("output"))) {
            Polling.until(ofSeconds(30), () -> !taskset.isAlive());
            if (taskset.stop() != 0) {
                throw Refusal.badInput("Cannot run on the CPUs \"" + cpus + "\". taskset printed:\n"
                        + taskset.output().strip());
            }
        }
    }
}
