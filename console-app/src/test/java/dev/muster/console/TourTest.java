package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TourTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private int step = 1;

    @Test
    void tourGoesFromTheTwoPhonesToACrashAndItsRepair() {
        console.open(console.launchers.demo(400), ScreenName.OVERVIEW, null);
        ConsoleDriver.runOnFx(console.shell()::offerTour);
        console.click("#tour-accept");

        awaitStep(ScreenName.DRILLS, "shows Lilac Lemur as online");
        next(ScreenName.DRILLS, "shows Lilac Lemur as offline");
        next(ScreenName.USERS, "shows Lilac Lemur as offline");
        console.awaitText("#verdict", "Offline");
        next(ScreenName.MAP, "sharing a position");
        console.awaitText("#cell-title", "Cell gcw2h");
        next(ScreenName.MAP, "policy");
        console.awaitText("#hottest", "Old Trafford");
        next(ScreenName.NODES, "reconnected");
        next(ScreenName.SWEEPS, "120 ghosts stored as online", "shows 120 of them online");
        // The next step must wait for the dry run, if that is still going on.
        await().until(() -> !console.rows("#sweep-runs").isEmpty());
        next(ScreenName.SWEEPS, "120 ghosts repaired, 0 left", "shows 0 of them online");
        await().untilAsserted(() -> assertThat(console.rows("#sweep-runs")).hasSize(2));

        console.click("Finish");
        await().until(() -> console.find("#tour").isEmpty());
    }

    @Test
    void helpListsKeysAndTermsAndItsTourCanBeLeft() {
        console.open(console.launchers.demo(20), ScreenName.OVERVIEW, null);
        console.pressAtOnce(KeyCode.F1, false);
        console.awaitText("#help-keys", "Find an action", "Map", "On a map, pan");
        console.fill("#help-filter", "GHOST");
        console.awaitText("#help-glossary", "Ghost An account that is stored as online or away");
        assertThat(console.text("#help-glossary")).doesNotContain("](", "`", "Debounce");

        console.click("Take the tour");
        awaitStep(ScreenName.DRILLS);
        console.pressAtOnce(KeyCode.ESCAPE, false);
        await().until(() -> console.find("#tour").isEmpty());
    }

    @Test
    void tourDoesNotStopARunningNodeWithoutAsking() {
        console.open(console.launchers.local(), ScreenName.OVERVIEW, null);
        console.pressAtOnce(KeyCode.F1, false);
        console.click("Take the tour");

        console.awaitText(".backdrop", "Leave this deployment for the tour?");
        console.click("Cancel");
        console.awaitText("#deployment-kind", "Running locally");
    }

    private void next(ScreenName screen, String... status) {
        console.hidePopups();
        console.click("#tour-next");
        step++;
        awaitStep(screen, status);
    }

    private void awaitStep(ScreenName screen, String... status) {
        console.awaitText("#tour-position", "Step " + step + " of 8");
        console.awaitText("#screen-title", screen.title());
        List.of(status).forEach(part -> console.awaitText("#tour-status", part));
        await().untilAsserted(() -> assertThat(console.find(".tour-ring"))
                .as("the step's target is on the screen")
                .isPresent());
        assertThat(console.isInSight("#tour")).isTrue();
    }
}
