package dev.muster.console;

import dev.muster.console.screen.ScreenName;
import dev.muster.core.model.UserId;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HistoryOffTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver(List.of("presence.history=0s"));

    @Test
    void sessionsPageNamesTheSettingAndClaimsNothing() {
        console.open(console.launchers.local(), ScreenName.USERS, new UserId("ada"));
        console.awaitText("#verdict-kind", "never-seen");
        console.click("#show-sessions");
        console.awaitText("#sessions-note", "History is off", "presence.history");

        console.fill("#moment", "5m ago");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#moment-answer", "Not known", "presence.history");
    }
}
