package dev.muster.maps;

import static dev.muster.maps.MapColors.Token.ACCENT;
import static dev.muster.maps.MapColors.Token.LABEL;
import static dev.muster.maps.MapColors.Token.LAND;
import static dev.muster.maps.MapColors.Token.TEXT;
import static dev.muster.maps.MapColors.Token.ZONE;

import java.util.Locale;
import javafx.geometry.VPos;
import javafx.scene.Group;
import javafx.scene.paint.Color;
import javafx.scene.shape.Circle;
import javafx.scene.shape.Rectangle;
import javafx.scene.shape.Shape;
import javafx.scene.shape.StrokeLineJoin;
import javafx.scene.text.Font;
import javafx.scene.text.Text;

/** The picture of one label, centred on its origin. JavaFX caches it, because a halo is slow to draw. */
final class LabelNode extends Group {
    static final double MARKER_PIXELS = 20;

    private static final int MAX_LETTERS = 40;

    final double width;
    final double height;

    /** Which side of its point it was last put on. It stays there while it can, so that it does not jump about. */
    int side;

    LabelNode(MapLabel label, MapColors colors) {
        Text text = text(label);
        double textWidth = text.getLayoutBounds().getWidth();
        Shape behind;
        switch (label.style()) {
            case MARKER -> {
                width = MARKER_PIXELS;
                height = MARKER_PIXELS;
                behind = new Circle(MARKER_PIXELS / 2 - 1, colors.get(label.namesData() ? TEXT : ACCENT));
                behind.setStroke(colors.get(LAND));
                behind.setStrokeWidth(1.5);
                fill(text, colors.get(LAND));
            }
            case BADGE, ZONE -> {
                width = 2 * Math.ceil(textWidth / 2) + 12;
                height = 18;
                Rectangle pill = new Rectangle(-width / 2, -height / 2, width, height);
                pill.setArcWidth(8);
                pill.setArcHeight(8);
                boolean ofZone = label.style() == MapLabel.Style.ZONE;
                pill.setFill(colors.get(ofZone ? LAND : TEXT));
                pill.setStroke(ofZone ? colors.get(ZONE) : null);
                behind = pill;
                fill(text, colors.get(ofZone ? TEXT : LAND));
            }
            default -> {
                width = textWidth + 4;
                height = label.style().size + 4;
                Color halo = colors.get(LAND).deriveColor(0, 1, 1, 0.85);
                behind = text(label);
                fill(behind, halo);
                behind.setStroke(halo);
                behind.setStrokeWidth(3);
                behind.setStrokeLineJoin(StrokeLineJoin.ROUND);
                fill(text, colors.get(LABEL).interpolate(colors.get(TEXT), strength(label)));
            }
        }
        getChildren().addAll(behind, text);
        setRotate(label.degrees());
        setCache(true);
    }

    /** The theme's style sheet colours all text, and only an inline style overrides that. */
    private static void fill(Shape text, Color color) {
        text.setStyle("-fx-fill: " + color.toString().replace("0x", "#"));
    }

    private static double strength(MapLabel label) {
        return label.namesData()
                ? 1
                : switch (label.style()) {
                    case CITY -> 0.9;
                    case VENUE -> 0.7;
                    case MAJOR_POINT, TOWN -> 0.55;
                    case STREET, DISTRICT -> 0.4;
                    default -> 0;
                };
    }

    private static Text text(MapLabel label) {
        String words = label.text().replaceAll("\\s+", " ");
        if (words.codePointCount(0, words.length()) > MAX_LETTERS) {
            words = words.substring(0, words.offsetByCodePoints(0, MAX_LETTERS - 1)) + "…";
        }
        Text text = new Text(label.style() == MapLabel.Style.DISTRICT ? words.toUpperCase(Locale.ROOT) : words);
        boolean bold = label.namesData()
                || switch (label.style()) {
                    case MAJOR_POINT, CITY, BADGE, MARKER -> true;
                    default -> false;
                };
        text.setFont(Font.font(bold ? "IBM Plex Sans SmBld" : "IBM Plex Sans", label.style().size));
        text.setTextOrigin(VPos.CENTER);
        text.setX(-Math.rint(text.getLayoutBounds().getWidth() / 2));
        return text;
    }
}
