package dev.muster.console.widget;

import dev.muster.styles.Css;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** A card beside the pointer that describes what is under it. It stays inside the map. */
final class MapTooltip extends VBox {
    private static final double GAP = 14;

    private final Label title = Widgets.text("", Css.STRONG);
    private final Label details = Widgets.text("", Css.CAPTION);
    private final Region map;
    private double pointerX;
    private double pointerY;

    MapTooltip(Region map) {
        super(Css.SPACING / 4);
        this.map = map;
        getChildren().addAll(title, details);
        Css.styled(this, Css.FLOATING, Css.READOUT).setId("map-hover");
        setManaged(false);
        setMouseTransparent(true);
        setVisible(false);
    }

    /** The first line is the title. Empty text hides the card. */
    void show(String text) {
        String[] parts = text.split("\n", 2);
        title.setText(parts[0]);
        details.setText(parts.length > 1 ? parts[1] : "");
        Widgets.setShown(details, parts.length > 1);
        setVisible(!text.isEmpty());
        if (isVisible()) {
            applyCss();
            autosize();
            follow(pointerX, pointerY);
        }
    }

    void follow(double x, double y) {
        pointerX = x;
        pointerY = y;
        relocate(beside(x, getWidth(), map.getWidth()), beside(y, getHeight(), map.getHeight()));
    }

    /** Returns where the card starts on one axis: after the pointer, or before it if there is no room. */
    private static double beside(double pointer, double size, double room) {
        return Math.rint(pointer + GAP + size <= room ? pointer + GAP : Math.max(0, pointer - GAP - size));
    }
}
