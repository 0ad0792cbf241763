package dev.muster.core.bench;

import static java.time.Duration.ofMinutes;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.TempFolder;
import dev.muster.core.model.Unavailable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reads a process's CPU time and heap. */
final class ProcessUsage {
    private ProcessUsage() {}

    static Duration cpuOf(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new Unavailable("The CPU time of process " + pid + " cannot be read."));
    }

    static Duration cpuOf(List<Long> pids) {
        return pids.stream().map(ProcessUsage::cpuOf).reduce(Duration.ZERO, Duration::plus);
    }

    /** Returns the bytes of a Java process's live objects. It needs a JDK's {@code jcmd}. */
    static long heapOf(long pid) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (TempFolder folder = TempFolder.create("heap");
                ChildProcess histogram = ChildProcess.start(
                        List.of(jcmd, Long.toString(pid), "GC.class_histogram"),
                        Map.of(),
                        folder.path().resolve("histogram"))) {
            return Long.parseLong(histogram
                    .awaitOutput("Total +\\d+ +(\\d+)\\R", ofMinutes(1))
                    .group(1));
        }
    }
}
