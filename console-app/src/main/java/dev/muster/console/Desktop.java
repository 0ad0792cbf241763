package dev.muster.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.connect.Launchers;
import dev.muster.console.connect.ProfileStore;
import dev.muster.console.shell.Shell;
import dev.muster.console.shell.StartupOptions;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.maps.Basemap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;

/** Starts and stops JavaFX, and opens the console's window. */
final class Desktop {
    /** JavaFX warns when it is on the class path rather than the module path, which is how Muster ships it. */
    private static final java.util.logging.Logger JAVAFX_LOG = java.util.logging.Logger.getLogger("javafx");

    private static final double WIDTH = 1280;
    private static final double HEIGHT = 720;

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
        Shell shell = Futures.join(loop.call(() -> {
            Stage stage = new Stage();
            Shell built = new Shell(
                    stage, new Scene(new StackPane(), WIDTH, HEIGHT), launchers, profiles, startup, basemap, loop);
            stage.setMinWidth(WIDTH * 0.8);
            stage.setMinHeight(HEIGHT * 0.8);
            stage.setOnCloseRequest(event -> closed.complete(null));
            stage.show();
            return completedFuture(built);
        }));
        Platform.setImplicitExit(false);
        CompletableFuture.anyOf(closed, stop).join();
        Futures.join(loop.call(shell::close));
        Platform.exit();
    }
}
