package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows one crowd at Old Trafford down to its street, back in time, and into a forecast and a pin. */
class HeatScreenTest {
    private static final String PITCH = "gcw25ue";

    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver(List.of("nearby.heat-every=1s", "fleet.lease=3s"));

    private URI socket;
    private int users;

    @Test
    void crowdIsSeenInItsStreetReplayedAndPlannedFor() throws IOException {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-socket", "ws://127.0.0.1:");
        socket = URI.create(console.text("#address-socket"));
        gather(6, 53.46315, -2.2914);
        gather(3, 53.4660, -2.2914);
        gather(5, 48.8566, 2.3522);
        console.go(ScreenName.MAP);
        console.awaitText("#hottest", "Manchester cell 9", "Paris cell 5");

        findTheStadium();
        awaitRows(PITCH + " Old Trafford cell 6");
        console.fill("#ecql", "publishes > 0");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#filter-problem", "The filter is off in this view");
        assertThat(Files.readAllLines(exportCsv()))
                .as("rates that were not counted are not exported as zero")
                .satisfiesExactly(
                        header -> assertThat(header).endsWith("cell,users,policy,latitude,longitude"),
                        row -> assertThat(row).startsWith(PITCH + ",6,cell,"));
        console.fill("#ecql", "");
        console.robot.push(KeyCode.ENTER);

        replayTheGathering();
        pinTheRecommendedPolicyForTomorrow();
    }

    private void replayTheGathering() {
        console.awaitText("#replay-about", "Busiest cell: 6");
        gather(4, 53.46315, -2.2914);
        console.awaitText("#replay-about", "Busiest cell: 10");
        console.robot.interact(() -> console.find("#scrubber").orElseThrow().requestFocus());
        await().untilAsserted(() -> {
            console.pressAtOnce(KeyCode.LEFT, false);
            assertThat(console.rows("#hottest")).containsExactly(PITCH + " Old Trafford 6");
        });
        console.awaitText("#freshness", "Replay");
        console.awaitText(".map-legend", console.text("#replay-time"));
        console.click("#replay-play");
        awaitRows(PITCH + " Old Trafford 10");
        console.click("#replay-live");
        awaitRows(PITCH + " Old Trafford cell 10");
    }

    private void pinTheRecommendedPolicyForTomorrow() {
        console.click(PITCH);
        console.awaitText("#cell-title", "Cell gcw25");
        console.click("Forecast");
        console.awaitText("#forecast-verdict", "Not safe", "It needs 2 nodes");
        console.awaitText("#assumptions", "on top of 18 connections");
        console.fill("#crowd-nodes", "2");
        console.awaitText(
                "#forecast-verdict", "Safe. Pin direct, capped at 60 s", "Unpinned, the nodes would choose direct");
        await().untilAsserted(() -> assertThat(console.text("#forecast"))
                .contains("direct, capped at 60 s 833", "50% of connections on a node")
                .doesNotContain("..."));

        console.click("Pin…");
        console.fill("#pin-start", "yesterday 18:00");
        console.click("#dialog-confirm");
        console.awaitText("#dialog-problem", "That time has passed");
        console.fill("#pin-start", "tomorrow 6pm");
        console.click("#dialog-confirm");
        console.awaitResult("Pin: done", "will be pinned to direct, capped at 60 s from", "18:00:00 UTC");
        console.awaitText("#cell-facts", "Policy cell", "Next pin direct, capped at 60 s", "18:00:00 UTC");
    }

    private void findTheStadium() {
        console.fill("#place", "53.46315, -2.2914");
        console.awaitPopup("53.46315");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#cell-title", "Cell gcw25");
        console.hidePopups();
    }

    private Path exportCsv() {
        Path file = console.folder.resolve("cells.csv");
        console.click("CSV");
        console.fill("#file", file.toString());
        console.click("#dialog-confirm");
        console.awaitResult("Export as CSV: done");
        return file;
    }

    private void awaitRows(String... rows) {
        await().untilAsserted(() -> assertThat(console.rows("#hottest")).containsExactly(rows));
    }

    private void gather(int people, double latitude, double longitude) {
        for (int i = 0; i < people; i++) {
            console.connect(
                    socket,
                    ConsoleDriver.token("fan-" + users++),
                    "phone",
                    "{'type':'sharing','enabled':true}",
                    "{'type':'location','latitude':" + latitude + ",'longitude':" + longitude + "}");
        }
    }
}
