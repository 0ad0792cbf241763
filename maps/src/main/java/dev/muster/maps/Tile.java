package dev.muster.maps;

import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.locationtech.jts.geom.Envelope;

/** A square of the projected world at some scale. Columns and rows are counted from the north-west, as in XYZ tiles. */
record Tile(double metersPerPixel, int column, int row) {
    static final int PIXELS = 256;

    /** The scale at which the world is one tile. Each zoom level halves it. */
    static final double WORLD_METERS_PER_PIXEL = 2 * Mercator.EDGE / PIXELS;

    static Tile xyz(int zoom, int x, int y) {
        return new Tile(scaleOf(zoom), x, y);
    }

    static double scaleOf(int zoom) {
        return WORLD_METERS_PER_PIXEL / (1 << zoom);
    }

    static double zoomOf(double metersPerPixel) {
        return Math.log(WORLD_METERS_PER_PIXEL / metersPerPixel) / Math.log(2);
    }

    /** Returns the tiles of one scale that cover an area, those nearest its centre first. */
    static List<Tile> covering(Envelope area, double metersPerPixel) {
        double side = PIXELS * metersPerPixel;
        int last = (int) Math.ceil(2 * Mercator.EDGE / side - 1e-6) - 1;
        double left = (area.getMinX() + Mercator.EDGE) / side;
        double right = (area.getMaxX() + Mercator.EDGE) / side;
        double top = (Mercator.EDGE - area.getMaxY()) / side;
        double bottom = (Mercator.EDGE - area.getMinY()) / side;
        List<Tile> tiles = new ArrayList<>();
        for (int row = Math.max(0, (int) top); row <= Math.min(last, (int) bottom); row++) {
            for (int column = Math.max(0, (int) left); column <= Math.min(last, (int) right); column++) {
                tiles.add(new Tile(metersPerPixel, column, row));
            }
        }
        tiles.sort(Comparator.comparingDouble(
                tile -> Math.abs(2 * tile.column + 1 - left - right) + Math.abs(2 * tile.row + 1 - top - bottom)));
        return tiles;
    }

    /** Returns the nearest XYZ zoom level. */
    int zoom() {
        return (int) Math.round(zoomOf(metersPerPixel));
    }

    Viewport viewport() {
        double side = PIXELS * metersPerPixel;
        return new Viewport(
                (column + 0.5) * side - Mercator.EDGE,
                Mercator.EDGE - (row + 0.5) * side,
                metersPerPixel,
                PIXELS,
                PIXELS);
    }

    /** Returns its place in a view, in whole pixels, such that neighbours meet exactly. */
    Rectangle in(Viewport view) {
        double side = PIXELS * (metersPerPixel / view.metersPerPixel());
        long originX = Math.round(view.pixelX(-Mercator.EDGE));
        long originY = Math.round(view.pixelY(Mercator.EDGE));
        long left = Math.round(column * side);
        long top = Math.round(row * side);
        return new Rectangle(
                (int) (originX + left), (int) (originY + top), (int) (Math.round((column + 1) * side) - left), (int)
                        (Math.round((row + 1) * side) - top));
    }
}
