package dev.muster.maps;

import java.util.List;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is drawn over the basemap.
 *
 * @param shapes larger ones first, so that smaller ones are drawn on top
 * @param chosen the box that the user has picked, if any
 * @param overStreets whether street tiles lie beneath. They must show through, and they have their own place names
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
        return scale.color(shape.value()).deriveColor(0, 1, 1, overStreets ? 0.5 : 0.92);
    }

    /** Whether the other has the same shapes in the same colours. */
    boolean hasSameShapesAs(MapContent other) {
        return shapes.equals(other.shapes) && scale.equals(other.scale) && overStreets == other.overStreets;
    }
}
