package dev.muster.maps;

import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;

/** The credit for the layers that are in view. It is part of the map, so every picture of the map carries it. */
final class MapCredit extends Label {
    MapCredit() {
        setId("map-credit");
        getStyleClass().add("map-credit");
        setMnemonicParsing(false);
        setWrapText(true);
        setManaged(false);
        setTooltip(new Tooltip("""
                Streets: openmaptiles.org and openstreetmap.org/copyright (ODbL)
                Place names: geonames.org (CC BY 4.0, modified)
                World: naturalearthdata.com (public domain)"""));
    }

    /** Shows the credit in the view's bottom right corner. */
    void show(Viewport view, @Nullable StreetLayer streets) {
        setText(Credits.forView(view, streets));
        if (getSkin() == null) {
            applyCss();
        }
        double width = Math.ceil(Math.min(prefWidth(-1), view.width()));
        double height = Math.ceil(prefHeight(width));
        resizeRelocate(view.width() - width, view.height() - height, width, height);
    }
}
