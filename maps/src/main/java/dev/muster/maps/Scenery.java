package dev.muster.maps;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is drawn over the basemap.
 *
 * @param tiles larger ones first
 * @param chosen the box that the user has picked, if any
 * @param overStreets whether street tiles lie beneath, which must show through and bring their own names
 */
record Scenery(
        List<Tile> tiles,
        HeatScale scale,
        Overlay overlay,
        List<Marker> markers,
        @Nullable Tile hovered,
        @Nullable Bounds chosen,
        boolean overStreets) {}
