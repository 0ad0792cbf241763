package dev.muster.maps;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Path2D;
import java.util.function.Predicate;

/** Fills or strokes the features of a layer that are in one tile. Widths are in JavaFX's pixels. */
final class LayerPen {
    /** Points this far outside the tile cannot affect it, however wide the line. */
    private static final double MARGIN_PIXELS = 32;

    private static final double SMALLEST_FEATURE_PIXELS = 0.7;
    private static final double SHORTEST_STEP_PIXELS = 0.8;

    private final Graphics2D graphics;
    private final Viewport view;
    private final double density;

    LayerPen(Picture picture, Viewport view, double density) {
        graphics = picture.graphics();
        this.view = view;
        this.density = density;
    }

    void background(Color color) {
        graphics.setBackground(color);
        graphics.clearRect(0, 0, Tile.PIXELS, Tile.PIXELS);
    }

    /** Polygons that are filled together must not overlap. */
    void fill(VectorLayer layer, Predicate<VectorLayer.Properties> wanted, Color color) {
        graphics.setColor(color);
        graphics.fill(path(layer, wanted));
    }

    /** {@code dashes} are the lengths of a dash and a gap, or nothing for a solid line. */
    void stroke(
            VectorLayer layer, Predicate<VectorLayer.Properties> wanted, Color color, double width, float... dashes) {
        // Round ends cost several times as much, and cannot be seen on a thin line.
        boolean round = width * density > 2 && dashes.length == 0;
        graphics.setColor(color);
        graphics.setStroke(new BasicStroke(
                (float) (width * density),
                round ? BasicStroke.CAP_ROUND : BasicStroke.CAP_BUTT,
                round ? BasicStroke.JOIN_ROUND : BasicStroke.JOIN_BEVEL,
                1,
                dashes.length == 0 ? null : new float[] {dashes[0] * (float) density, dashes[1] * (float) density},
                0));
        graphics.draw(path(layer, wanted));
    }

    private Path2D path(VectorLayer layer, Predicate<VectorLayer.Properties> wanted) {
        Path2D path = new Path2D.Float(Path2D.WIND_EVEN_ODD);
        double smallest = SMALLEST_FEATURE_PIXELS * view.metersPerPixel();
        layer.forEachIn(view.widened(MARGIN_PIXELS / 2).envelope(), feature -> {
            if (layer.extent(feature) >= smallest && wanted.test(layer.properties(feature))) {
                for (int part = layer.firstPart(feature); part < layer.firstPart(feature + 1); part++) {
                    add(path, layer, layer.firstPoint(part), layer.firstPoint(part + 1) - 1);
                }
            }
        });
        return path;
    }

    /**
     * Adds a run of points. It leaves out those within a pixel of the one before. Of those that stay beyond one edge of
     * the tile it keeps only the first and the last, so that a continent's coast costs little.
     */
    private void add(Path2D path, VectorLayer layer, int first, int last) {
        double perMeter = 1 / view.metersPerPixel();
        double left = view.pixelX(0);
        double top = view.pixelY(0);
        double lastX = left + layer.x(first) * perMeter;
        double lastY = top - layer.y(first) * perMeter;
        path.moveTo(lastX, lastY);
        int beyond = edgesPassed(lastX, lastY);
        boolean skipping = false;
        for (int point = first + 1; point <= last; point++) {
            double x = left + layer.x(point) * perMeter;
            double y = top - layer.y(point) * perMeter;
            int edges = edgesPassed(x, y);
            if ((beyond & edges) != 0 && point < last) {
                beyond &= edges;
                skipping = true;
            } else if (skipping || point == last || Math.abs(x - lastX) + Math.abs(y - lastY) >= SHORTEST_STEP_PIXELS) {
                if (skipping) {
                    path.lineTo(lastX, lastY);
                }
                path.lineTo(x, y);
                beyond = edges;
                skipping = false;
            } else {
                continue;
            }
            lastX = x;
            lastY = y;
        }
    }

    /** Returns a bit for each edge of the tile that a point is beyond. */
    private static int edgesPassed(double x, double y) {
        double far = Tile.PIXELS + MARGIN_PIXELS;
        return (x < -MARGIN_PIXELS ? 1 : x > far ? 2 : 0) | (y < -MARGIN_PIXELS ? 4 : y > far ? 8 : 0);
    }
}
