package dev.muster.maps;

import java.util.List;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;

/**
 * What is drawn over the basemap.
 *
 * @param tiles larger ones first
 * @param chosen the box that the user has picked, if any
 * @param overStreets whether street tiles lie beneath, which must show through and bring their own names
 */
record MapContent(
        List<HeatShape> shapes,
        HeatScale scale,
        Overlay overlay,
        List<MapMarker> markers,
        @Nullable HeatShape hovered,
        @Nullable Bounds chosen,
        boolean overStreets) {

    Color color(HeatShape shape) {
        return scale.color(shape.value()).deriveColor(0, 1, 1, shape.diffuse() ? 0.16 : overStreets ? 0.5 : 0.92);
    }

    /** The same tiles, in the same colours. */
    boolean hasSameShapesAs(MapContent other) {
        return shapes.equals(other.shapes) && scale.equals(other.scale) && overStreets == other.overStreets;
    }
}
