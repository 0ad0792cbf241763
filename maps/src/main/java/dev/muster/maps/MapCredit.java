package dev.muster.maps;

import java.util.ArrayList;
import java.util.List;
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

    static String textFor(Viewport view, @Nullable StreetLayer streets) {
        double zoom = Tile.zoomOf(view.metersPerPixel());
        List<String> parts = new ArrayList<>();
        if (streets != null) {
            parts.add(streets.note());
        }
        if (streets == null || !streets.hidesBasemap()) {
            GroundPainter.cityIn(view.envelope(), zoom)
                    .ifPresent(any -> parts.add("© OpenMapTiles © OpenStreetMap contributors"));
            if (!GroundPainter.isAllCity(view.envelope(), zoom)) {
                parts.add("Natural Earth");
            }
            parts.add("Place names: GeoNames, CC BY 4.0");
        }
        return String.join(" · ", parts);
    }

    /** Shows the credit in the view's bottom right corner. */
    void show(Viewport view, @Nullable StreetLayer streets) {
        setText(textFor(view, streets));
        if (getSkin() == null) {
            applyCss();
        }
        double width = Math.ceil(Math.min(prefWidth(-1), view.width()));
        double height = Math.ceil(prefHeight(width));
        resizeRelocate(view.width() - width, view.height() - height, width, height);
    }
}
