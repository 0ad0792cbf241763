package dev.muster.core.testing;

import static java.time.Duration.ofMinutes;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real sentinel, which watches a primary called {@code main}. */
public record LocalSentinel(int port, ChildProcess process) {
    /** {@code epoch} is the epoch of the last failover that the sentinel knows of. */
    public static LocalSentinel start(TestDeployment deployment, int primary, int epoch) throws IOException {
        int port = Ports.free();
        Path file = Files.writeString(deployment.folder().resolve(port + ".conf"), """
                bind 127.0.0.1
                port %d
                sentinel monitor main 127.0.0.1 %d 2
                sentinel config-epoch main %d
                sentinel down-after-milliseconds main 1000
                sentinel failover-timeout main 3000
                """.formatted(port, primary, epoch));
        ChildProcess process = deployment.own(ChildProcess.start(
                List.of("redis-server", file.toString(), "--sentinel"),
                Map.of(),
                deployment.folder().resolve(port + ".log")));
        process.awaitOutput("\\+monitor", ofMinutes(1));
        return new LocalSentinel(port, process);
    }
}
