package dev.muster.styles;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.List;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.text.Font;

/** A colour theme. Its stylesheet only defines the colour variables, and {@code muster.css} says where each is used. */
public enum Theme {
    DARK("dark.css"),
    LIGHT("light.css");

    static {
        // Every digit of IBM Plex Sans has the same width, so figures do not jitter as they change.
        for (String weight : List.of("Regular", "SemiBold")) {
            Font.loadFont(
                    resource("fonts/IBMPlexSans-" + weight + ".ttf"),
                    Font.getDefault().getSize());
        }
    }

    private final String tokens;

    Theme(String tokens) {
        this.tokens = tokens;
    }

    public Theme other() {
        return this == DARK ? LIGHT : DARK;
    }

    public void applyTo(Scene scene) {
        Application.setUserAgentStylesheet(
                (this == DARK ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet());
        scene.getStylesheets().setAll(resource(tokens), resource("controls.css"), resource("muster.css"));
    }

    private static String resource(String name) {
        return requireNonNull(Theme.class.getResource(name), name).toExternalForm();
    }
}
