package dev.muster.console.shell;

import dev.muster.console.connect.Launcher;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.ViewLink;
import dev.muster.core.model.UserId;
import dev.muster.styles.Theme;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asked the console to show first.
 *
 * @param launcher null to open on the start screen
 * @param link the view to show in place of {@code screen}, or null
 */
public record StartupOptions(
        @Nullable Launcher launcher,
        ScreenName screen,
        @Nullable UserId user,
        @Nullable ViewLink link,
        Theme theme) {}
