package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClusterStartTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    @Test
    void localClusterSaysHowFarItHasComeAndCancellingLeavesNoProcess() {
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        console.open(null, ScreenName.OVERVIEW, null);
        ConsoleDriver.runOnFx(console.shell()::offerTour);

        for (String step : List.of("Step 1 of 3: Forming a Redis Cluster", "Step 2 of 3: Starting two nodes")) {
            console.click("#launch-cluster");
            console.awaitText("#start-status", step);
            await().until(() -> ProcessHandle.current().children().count() > before.size());
            console.click("#start-cancel");
            console.awaitText("#start-status", "Cancelled");
            assertThat(ProcessHandle.current().children()).isSubsetOf(before);
        }
    }
}
