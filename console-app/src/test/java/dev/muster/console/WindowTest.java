package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.PreferenceStore;
import dev.muster.console.connect.PreferenceStore.WindowSize;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.ViewLink;
import dev.muster.console.shell.StartupOptions;
import dev.muster.core.model.Deployment;
import dev.muster.styles.Theme;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import javafx.geometry.Rectangle2D;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What belongs to the whole window: its size, the time zone and links. */
class WindowTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private final PreferenceStore preferences = PreferenceStore.beside(console.profiles);

    @Test
    void sizeIsRememberedAsFarAsTheScreenAllowsAndABrokenFileIsIgnored() throws IOException {
        Rectangle2D large = new Rectangle2D(0, 0, 1920, 1080);
        Files.writeString(preferences.file(), "{\"zone\": \"Mars/Olympus\"}");
        assertThat(WindowSizer.fitted(preferences.read().window(), large)).isEqualTo(new WindowSize(1280, 720, false));

        preferences.saveWindow(new WindowSize(1500, 900, false));
        WindowSize saved = preferences.read().window();
        assertThat(WindowSizer.fitted(saved, large)).isEqualTo(new WindowSize(1500, 900, false));
        assertThat(WindowSizer.fitted(saved, new Rectangle2D(0, 0, 1366, 768)))
                .isEqualTo(new WindowSize(1366, 768, true));
    }

    @Test
    void profileFormKeepsItsButtonsInTheSmallestWindow() {
        console.open(null, ScreenName.OVERVIEW, null).click("#add-profile");
        console.awaitText(".backdrop", "Settings file");
        console.resize(1024, 540);

        await().until(() -> console.isInSight(".backdrop > .panel") && console.isInSight("#dialog-confirm"));
    }

    @Test
    void linkOpensItsViewAtTheStartAndFromThePaletteAndTheZoneIsChosenAndKept() {
        ViewLink link = ViewLink.parse("muster://muster/nodes/2h/local");
        console.open(
                new StartupOptions(console.launchers.local(), ScreenName.OVERVIEW, null, link, Theme.DARK),
                new FxLoop());
        console.awaitText("#nodes", "local");
        console.pressAtOnce(KeyCode.L, true);
        console.awaitResult("Copy a link to this view: done");
        assertThat(console.clipboard()).isEqualTo(link.text());

        console.fill("#range", "soon");
        console.pressAtOnce(KeyCode.ENTER, false);
        console.awaitResult("refused", "03:00 to 03:20");
        console.fill("#range", "2020-01-01 03:00 to 03:20");
        console.pressAtOnce(KeyCode.ENTER, false);
        console.go(ScreenName.TIMELINE);
        console.awaitText("#load", "03:10", "Nothing was measured in this range");

        console.runFromPalette("muster://us-1/users/15m/007");
        console.awaitResult("Open the link: refused", "is to us-1, and this is muster");
        console.runFromPalette("muster://muster/timeline");
        console.awaitText("#events", "UTC Node started");

        console.click("#zone");
        console.fill("#zone-text", "tokyo");
        console.click("#dialog-confirm");
        console.awaitText("#events", "JST Node started");
        console.awaitText("#freshness", "JST");
        await().until(() -> ZoneId.of("Asia/Tokyo").equals(preferences.read().zone()));
    }

    @Test
    void linkChoosesAProfileOnlyIfNoOtherLedToItsDeployment() {
        Deployment europe = new Deployment("1", "eu-1", 1);
        console.profiles.save(SavedProfile.direct("Unused", "127.0.0.1:1", null), null);
        console.profiles.save(SavedProfile.direct("Europe", "127.0.0.1:2", null).withDeployment(europe), null);
        assertThat(console.profiles.leadingTo("eu-1")).map(SavedProfile::name).contains("Europe");
        assertThat(console.profiles.leadingTo("us-1")).isEmpty();

        console.profiles.save(SavedProfile.direct("Tunnel", "127.0.0.1:3", null).withDeployment(europe), null);
        assertThat(console.profiles.leadingTo("eu-1")).isEmpty();
    }
}
