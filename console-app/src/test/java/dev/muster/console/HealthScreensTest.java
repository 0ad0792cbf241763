package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HealthScreensTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver(List.of());

    @Test
    void stormIsNotCalledHealthyAndItsIncidentLeadsToWhoWasHurt() {
        console.open(console.launchers.demo(100), ScreenName.OVERVIEW, null);
        await().untilAsserted(() ->
                assertThat(console.text("#health")).containsPattern("Healthy: 3 nodes are serving (\\d{3}|[6-9]\\d) "));

        console.go(ScreenName.DRILLS);
        console.click("Reconnect storm");
        console.awaitResult("lost their connections");
        console.click("Flood from one user");
        console.awaitResult("400 frames a second");
        console.go(ScreenName.OVERVIEW);
        console.awaitText("#health", "connections broke in the last 30 s", "Likely cause: One user is flooding demo-");

        console.click("#open-incident");
        console.awaitText("#incident-summary", "Open. At its worst:", "connections broke");
        console.awaitText("#incident-events", "demo-1 started");
        console.awaitText("#incident-hurt", "connection lost on demo-", "rate limited on demo-");
        console.awaitText("#next-step", "withdraw their tokens");

        console.go(ScreenName.NODES);
        console.awaitText("#finding-notice", "One user is flooding demo-");
        console.go(ScreenName.TOP);
        await().untilAsserted(() ->
                assertThat(console.rows("#top-refusals")).first().asString().matches("\\S+ [1-9][\\d,]{2,}"));
        assertThat(console.rows("#clients")).anyMatch(row -> row.startsWith("ios/4.2.1 "));
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "Incident", "Still open");
        console.awaitText("#event-summary", "Incident at");
        console.click("#open-incidents");
        console.awaitText("#incident-summary", "Open. At its worst:");
    }
}
