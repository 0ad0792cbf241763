package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.action.Action;
import dev.muster.console.screen.ScreenName;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An attached console that has not been unlocked never writes. */
@Tag("heavy")
class ReadOnlyTest extends SingleRedisFixture {
    @Test
    @Timeout(600) // It tries every action on every screen, and on a slow machine that can outlast the default.
    void noActionWritesWhileReadOnlyHoweverItIsRun() {
        leaveAGhost();
        redis.on(port, RedisCommands::configResetstat);
        long writes = writeCount();
        attach(ScreenName.USERS);
        Set<String> needUnlock = new TreeSet<>();

        for (ScreenName screen : EnumSet.complementOf(EnumSet.of(ScreenName.DRILLS))) {
            console.go(screen);
            console.robot.push(KeyCode.SHORTCUT, KeyCode.K);
            List<Action> registry = ConsoleDriver.onFx(
                    () -> ((ListView<?>) console.find("#palette").orElseThrow())
                            .getItems().stream().map(Action.class::cast).toList());
            console.robot.push(KeyCode.ESCAPE);
            assertThat(registry.stream().map(Action::shortcut).filter(Objects::nonNull))
                    .doesNotHaveDuplicates();
            for (Action action :
                    registry.stream().filter(each -> isTried(each, screen)).toList()) {
                runFromPalette(action);
                finish(action, screen);
                Optional<ButtonBase> button =
                        ConsoleDriver.onFx(() -> console.robot.lookup(".button").queryAllAs(ButtonBase.class).stream()
                                .filter(each -> action.title().equals(each.getText()))
                                .findFirst());
                if (button.isPresent()) {
                    ConsoleDriver.runOnFx(button.get()::fire);
                    finish(action, screen);
                }
                if (action.shortcut() != null) {
                    console.robot.push((KeyCodeCombination) KeyCombination.valueOf(action.shortcut()));
                    finish(action, screen);
                }
                if (action.needsUnlock()) {
                    needUnlock.add(action.title());
                }
            }
        }

        assertThat(needUnlock)
                .containsExactly(
                        "Apply repairs",
                        "Delete the zone…",
                        "Disconnect…",
                        "Drain…",
                        "Erase…",
                        "Pin…",
                        "Repair this user",
                        "Save as zones…",
                        "Save the forecast",
                        "Unpin",
                        "Withdraw tokens…");
        assertThat(console.find("#go-drills")).isEmpty();
        assertThat(writeCount()).isEqualTo(writes);
        assertThat(redis.<String>on(port, server -> server.info("commandstats")))
                .contains("cmdstat_scan:")
                .doesNotContain("cmdstat_eval:", "cmdstat_evalsha:", "publish");
    }

    /** Runs an action from the palette without the robot's pauses, which add up to a minute over all the actions. */
    private void runFromPalette(Action action) {
        console.pressAtOnce(KeyCode.K, true);
        ConsoleDriver.runOnFx(() -> ((TextField) console.find("#palette-text").orElseThrow()).setText(action.title()));
        Node palette = ConsoleDriver.onFx(() -> console.find("#palette").orElseThrow());
        console.pressAtOnce(KeyCode.ENTER, false);
        assertThat(ConsoleDriver.onFx(palette::getScene))
                .as("the palette closes when it runs %s", action.title())
                .isNull();
    }

    /**
     * Skips the actions that detach or open the system's file dialog. Actions with a shortcut belong to the whole
     * window, so they are tried on one screen only.
     */
    private static boolean isTried(Action action, ScreenName screen) {
        return !action.title().matches("Detach|Export .* as CSV")
                && (action.shortcut() == null || screen == ScreenName.OVERVIEW);
    }

    /**
     * Checks that a change was refused, confirms any form that the action opened, as a user might, and returns to the
     * screen.
     */
    private void finish(Action action, ScreenName screen) {
        if (action.needsUnlock()) {
            console.awaitResult(action.title() + ": refused", "read-only");
        }
        ConsoleDriver.runOnFx(() -> Stream.of(
                        action.title().startsWith("Export") ? "Cancel" : "#dialog-confirm",
                        "Cancel",
                        "#go-" + screen.word())
                .forEach(query -> console.find(query).ifPresent(button -> ((ButtonBase) button).fire())));
        console.hidePopups();
    }
}
