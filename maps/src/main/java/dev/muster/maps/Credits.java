package dev.muster.maps;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The credits that the layers in a view require, and a note of any that it lacks. */
final class Credits {
    /** From here on, a view without streets looks empty. */
    private static final double STREET_ZOOM = 12;

    private Credits() {}

    static String forView(Viewport view, @Nullable StreetLayer streets) {
        double zoom = Tile.zoomOf(view.metersPerPixel());
        List<String> parts = new ArrayList<>();
        if (streets != null) {
            parts.add(streets.note());
        }
        if (streets == null
                && zoom >= STREET_ZOOM
                && GroundPainter.cityIn(view.envelope(), zoom).isEmpty()) {
            parts.add("Only Manchester and Paris have streets built in");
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
}
