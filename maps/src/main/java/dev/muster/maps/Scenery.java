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
record Scenery(
        List<Tile> tiles,
        HeatScale scale,
        Overlay overlay,
        List<Marker> markers,
        @Nullable Tile hovered,
        @Nullable Bounds chosen,
        boolean overStreets) {

    Color color(Tile tile) {
        return scale.color(tile.value()).deriveColor(0, 1, 1, tile.diffuse() ? 0.16 : overStreets ? 0.5 : 0.92);
    }

    /** The same tiles, in the same colours. */
    boolean hasTilesOf(Scenery other) {
        return tiles.equals(other.tiles) && scale.equals(other.scale) && overStreets == other.overStreets;
    }
}
