package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.model.UserId;
import dev.muster.core.sim.Ports;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoTest {
    @AutoClose
    private final Driver console = new Driver();

    @Test
    void demoOpensOnTheUserThatWasAskedForAndItsThreeNodesFill() {
        console.open(console.ways.demo(400), ScreenName.USERS, new UserId("tokyo-1"));
        await().untilAsserted(() -> assertThat(console.text("#privacy")).containsPattern("Friends [1-9]"));
        console.go(ScreenName.NODES);
        await().untilAsserted(() -> assertThat(console.rows("#nodes"))
                .hasSize(3)
                .allMatch(row -> row.matches("demo-\\d Live \\S+ \\d+ s [1-9]\\d+ .*")));
    }

    @Test
    void wayInThatFailsSaysWhyOnTheStartScreen() {
        String address = "127.0.0.1:" + Ports.free();
        console.profiles.save(new SavedProfile("down", address, null, null, null, false, null, null), null);
        console.open(null, ScreenName.OVERVIEW, null).click("Attach");
        console.awaitText("#start-status", "Cannot reach Redis at " + address);
    }
}
