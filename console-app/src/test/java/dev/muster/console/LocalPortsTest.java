package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.data.OpenDeployment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LocalPortsTest {
    @AutoClose
    private final ConsoleDriver first = new ConsoleDriver();

    @AutoClose
    private final ConsoleDriver second = new ConsoleDriver();

    @Test
    void twoConsolesThatStartANodeAtOnceEachGetPorts() {
        CompletableFuture<OpenDeployment> other = CompletableFuture.supplyAsync(() -> runLocally(second));

        assertThat(runLocally(first).clientAccess().socket())
                .isNotEqualTo(other.join().clientAccess().socket());
    }

    private static OpenDeployment runLocally(ConsoleDriver console) {
        return console.closer.add(console.launchers.local().open(Map.of()));
    }
}
