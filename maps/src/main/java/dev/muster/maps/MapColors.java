package dev.muster.maps;

import java.util.Locale;
import java.util.Map;
import javafx.scene.paint.Color;

/** The theme's colours for a map. */
record MapColors(Map<MapColors.Token, Color> values) {
    enum Token {
        WATER,
        LAND,
        URBAN,
        PARK,
        BORDER,
        MAJOR_ROAD,
        MINOR_ROAD,
        RAIL,
        LABEL,
        TEXT,
        ACCENT,
        ZONE;

        String cssName() {
            return "-map-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    Color get(Token token) {
        return values.getOrDefault(token, Color.GRAY);
    }

    boolean isDark() {
        return get(Token.LAND).getBrightness() < 0.5;
    }

    java.awt.Color awt(Token token) {
        return awt(token, 1);
    }

    java.awt.Color awt(Token token, double opacity) {
        return awt(get(token).deriveColor(0, 1, 1, opacity));
    }

    static java.awt.Color awt(Color color) {
        return new java.awt.Color(
                (float) color.getRed(), (float) color.getGreen(), (float) color.getBlue(), (float) color.getOpacity());
    }
}
