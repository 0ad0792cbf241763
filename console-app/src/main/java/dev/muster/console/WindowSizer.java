package dev.muster.console;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.connect.PreferenceStore.WindowSize;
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

    private final Stage stage;
    private final Scene scene;
    private final WindowSize opened;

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
        stage.show();
        // On GTK, a window whose minimum is set before it is shown opens at that minimum.
        stage.setMinWidth(Math.min(MIN_WIDTH, opened.width()));
        stage.setMinHeight(Math.min(MIN_HEIGHT, opened.height()));
        stage.setMaximized(opened.maximized());
    }

    WindowSize size() {
        return stage.isMaximized()
                ? new WindowSize(opened.width(), opened.height(), true)
                : new WindowSize(scene.getWidth(), scene.getHeight(), false);
    }
}
