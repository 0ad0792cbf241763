package dev.muster.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.connect.Launchers;
import dev.muster.console.connect.PreferenceStore;
import dev.muster.console.connect.ProfileStore;
import dev.muster.console.shell.Shell;
import dev.muster.console.shell.StartupOptions;
import dev.muster.console.text.Formats;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.maps.Basemap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Starts and stops JavaFX, and opens the console's window. */
final class Desktop {
    /** JavaFX warns when it is on the class path rather than the module path, which is how Muster ships it. */
    private static final java.util.logging.Logger JAVAFX_LOG = java.util.logging.Logger.getLogger("javafx");

    private Desktop() {}

    /** Starts JavaFX. Returns false if there is no display. */
    static boolean start(Map<String, String> environment) {
        boolean linux = System.getProperty("os.name").startsWith("Linux");
        if (linux && environment.getOrDefault("DISPLAY", "").isEmpty()) {
            return false;
        }
        JAVAFX_LOG.setLevel(java.util.logging.Level.SEVERE);
        System.getProperties().putIfAbsent("prism.lcdtext", "false");
        try {
            Platform.startup(() -> {});
            return true;
        } catch (RuntimeException | LinkageError e) {
            if (Futures.message(e).contains("DISPLAY")) {
                return false;
            }
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    "The console cannot start: " + Futures.message(e)
                            + (linux
                                    ? "\nIt needs GTK 3. Install libgtk-3-0 (Debian, Ubuntu) or gtk3 (Fedora, Arch)."
                                    : ""));
        }
    }

    /**
     * Blocks until the window is closed or {@code stop} completes, and then until everything that the console started
     * has stopped.
     */
    static void run(Launchers launchers, ProfileStore profiles, StartupOptions startup, CompletableFuture<Void> stop) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        CompletableFuture<Basemap> basemap = CompletableFuture.supplyAsync(Basemap::load);
        FxLoop loop = new FxLoop();
        PreferenceStore preferences = PreferenceStore.beside(profiles);
        PreferenceStore.Preferences remembered = preferences.read();
        Optional.ofNullable(remembered.zone()).ifPresent(Formats::useZone);
        record Opened(Shell shell, WindowSizer window) {}
        Opened opened = Futures.join(loop.call(() -> {
            Stage stage = new Stage();
            WindowSizer window = new WindowSizer(stage, remembered.window());
            Shell shell = new Shell(stage, window.scene(), launchers, profiles, startup, basemap, loop);
            // The window's size is saved on leaving, so there is none only on the first start.
            if (remembered.window() == null) {
                shell.offerTour();
            }
            stage.setOnCloseRequest(event -> closed.complete(null));
            window.show();
            return completedFuture(new Opened(shell, window));
        }));
        Platform.setImplicitExit(false);
        CompletableFuture.anyOf(closed, stop).join();
        PreferenceStore.WindowSize size =
                Futures.join(loop.call(() -> completedFuture(opened.window().size())));
        Futures.join(loop.call(opened.shell()::close));
        preferences.saveWindow(size);
        Platform.exit();
    }
}
