package dev.muster.console;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.connect.PreferenceStore.WindowSize;
import java.time.Duration;
import javafx.application.Platform;
import javafx.geometry.Rectangle2D;
import javafx.scene.Scene;
import javafx.scene.layout.StackPane;
import javafx.stage.Screen;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** Opens the window at the size that it last had, as far as the screen allows, and follows its size from then on. */
final class WindowSizer {
    private static final WindowSize FIRST = new WindowSize(1280, 720, false);
    private static final double MIN_WIDTH = 1024;
    private static final double MIN_HEIGHT = 576;
    private static final Duration SETTLING = ofSeconds(5);

    /** A tiling window manager has the last word on the size. */
    private static final int MAX_RESTORES = 6;

    private final Stage stage;
    private final Scene scene;
    private final WindowSize opened;
    private int restored;

    WindowSizer(Stage stage, @Nullable WindowSize remembered) {
        this.stage = stage;
        opened = fitted(remembered, Screen.getPrimary().getVisualBounds());
        scene = new Scene(new StackPane(), opened.width(), opened.height());
    }

    static WindowSize fitted(@Nullable WindowSize remembered, Rectangle2D screen) {
        WindowSize wanted = requireNonNullElse(remembered, FIRST);
        double width = Math.max(MIN_WIDTH, wanted.width());
        double height = Math.max(MIN_HEIGHT, wanted.height());
        // A window as large as the screen has no room for its title bar, unless the system fits it.
        boolean fills = width >= screen.getWidth() || height >= screen.getHeight();
        return new WindowSize(
                Math.min(width, screen.getWidth()), Math.min(height, screen.getHeight()), wanted.maximized() || fills);
    }

    Scene scene() {
        return scene;
    }

    void show() {
        stage.setMinWidth(Math.min(MIN_WIDTH, opened.width()));
        stage.setMinHeight(Math.min(MIN_HEIGHT, opened.height()));
        // On GTK, JavaFX shrinks a new window to its minimum when the window manager first reports the frame.
        long shownAt = System.nanoTime();
        scene.heightProperty().addListener((height, before, latest) -> {
            if (System.nanoTime() - shownAt < SETTLING.toNanos() && latest.doubleValue() < opened.height()) {
                Platform.runLater(this::restoreSize);
            }
        });
        stage.setMaximized(opened.maximized());
        stage.show();
    }

    private void restoreSize() {
        if (!stage.isMaximized() && restored++ < MAX_RESTORES) {
            stage.sizeToScene();
            stage.centerOnScreen();
        }
    }

    WindowSize size() {
        return stage.isMaximized()
                ? new WindowSize(opened.width(), opened.height(), true)
                : new WindowSize(scene.getWidth(), scene.getHeight(), false);
    }
}
