package dev.muster.maps;

import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.geom.Path2D;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/** The heat shapes, projected and placed on their scale. It never changes, so any thread may read it. */
final class HeatCells {
    /** A cell is never drawn smaller than this, so that it stays visible. */
    private static final int MIN_PIXELS = 3;

    /** Cells of this size or more have a gap between them. */
    private static final int GAP_FROM_PIXELS = 6;

    /** @param position where its value lies on the scale, from 0 to 1 */
    record Cell(HeatShape shape, Envelope box, List<Coordinate> corners, double position) {
        Shape in(Viewport view) {
            return corners.isEmpty() ? view.pixels(box) : polygon(view, 0);
        }

        /** Returns the polygon with each corner moved this many pixels towards the centre. */
        private Shape polygon(Viewport view, double inset) {
            Coordinate centre = box.centre();
            double kept = Math.max(0.5, 1 - 2 * inset * view.metersPerPixel() / box.maxExtent());
            Path2D path = new Path2D.Float();
            for (Coordinate corner : corners) {
                double x = view.pixelX(centre.x + (corner.x - centre.x) * kept);
                double y = view.pixelY(centre.y + (corner.y - centre.y) * kept);
                if (path.getCurrentPoint() == null) {
                    path.moveTo(x, y);
                } else {
                    path.lineTo(x, y);
                }
            }
            path.closePath();
            return path;
        }
    }

    private final List<Cell> cells;

    HeatCells(List<HeatShape> shapes, HeatScale scale) {
        cells = shapes.stream()
                .map(shape -> new Cell(
                        shape,
                        Mercator.project(shape.bounds()),
                        shape.corners().isEmpty()
                                ? List.of()
                                : shape.corners().stream()
                                        .map(corner -> Mercator.project(corner.latitude(), corner.longitude()))
                                        .toList(),
                        scale.position(shape.value())))
                .sorted(Comparator.comparingInt(cell -> -Math.getExponent(cell.box.getWidth())))
                .toList();
    }

    /** Returns the cells, larger ones first so that smaller ones are drawn on top. */
    List<Cell> all() {
        return cells;
    }

    /** Returns the cell that is drawn on top at a pixel. */
    Optional<Cell> at(Viewport view, double x, double y) {
        Envelope point = view.at(x, y);
        for (int i = cells.size() - 1; i >= 0; i--) {
            Cell cell = cells.get(i);
            if (cell.box.intersects(point)
                    && (cell.corners.isEmpty() || cell.in(view).contains(x, y))) {
                return Optional.of(cell);
            }
        }
        return Optional.empty();
    }

    void draw(Picture frame, Viewport view, ColorRamp ramp) {
        Envelope area = view.envelope();
        Graphics2D graphics = frame.graphics();
        for (Cell cell : cells) {
            if (!cell.box.intersects(area)) {
                continue;
            } else if (cell.corners.isEmpty()) {
                fill(frame, view.pixels(cell.box), ramp.premultipliedAt(cell.position));
            } else {
                graphics.setColor(MapColors.awt(ramp.at(cell.position)));
                graphics.fill(cell.polygon(view, 0.7));
            }
        }
        graphics.dispose();
    }

    /** Blends a box straight into the pixels, because Java2D's cost for each call is too high for thousands of them. */
    private static void fill(Picture frame, Rectangle box, int color) {
        int gap = box.width >= GAP_FROM_PIXELS ? 1 : 0;
        int[] pixels = frame.pixels();
        int width = frame.width();
        int left = Math.max(0, box.x);
        int right = Math.min(width, box.x + Math.max(MIN_PIXELS, box.width - gap));
        int bottom = Math.min(frame.height(), box.y + Math.max(MIN_PIXELS, box.height - gap));
        for (int y = Math.max(0, box.y); y < bottom; y++) {
            for (int at = y * width + left, end = y * width + right; at < end; at++) {
                pixels[at] = Picture.over(color, pixels[at]);
            }
        }
    }
}
