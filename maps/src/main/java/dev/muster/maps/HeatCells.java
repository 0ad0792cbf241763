package dev.muster.maps;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javafx.scene.paint.Color;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/** The heat shapes, projected and placed on their scale. It never changes, so any thread may read it. */
final class HeatCells {
    /** A cell of a degree or more that is narrower than this is drawn as a dot, so that a city shows on the world. */
    private static final int DOT_BELOW_PIXELS = 7;

    private static final double SMALLEST_DOT_RADIUS = 2.6;
    private static final double LARGEST_DOT_RADIUS = 7;

    /** A box is never drawn smaller than this, so that it stays visible. */
    private static final int MIN_PIXELS = 3;

    /** Boxes of this size or more have a gap between them. */
    private static final int GAP_FROM_PIXELS = 6;

    /** A cell larger than this would be a slab over the streets, so it fades as it grows, and keeps its colour in a rim. */
    private static final double FADES_FROM_PIXELS = 110;

    private static final double FAINTEST = 0.25;
    private static final float RIM_PIXELS = 4;

    /** @param position where its value lies on the scale, from 0 to 1 */
    record Cell(HeatShape shape, Envelope box, List<Coordinate> corners, double position) {
        /** Returns its outline in a view that has {@code density} pixels for each of JavaFX's. */
        Shape in(Viewport view, double density) {
            if (isDot(view, density)) {
                return dot(view, density, 1);
            }
            return corners.isEmpty() ? view.pixels(box) : polygon(view, 0);
        }

        boolean isDot(Viewport view, double density) {
            return box.getWidth() < DOT_BELOW_PIXELS * density * view.metersPerPixel()
                    && shape.bounds().east() - shape.bounds().west() >= 1;
        }

        private Shape dot(Viewport view, double density, double enlarged) {
            double radius =
                    enlarged * density * (SMALLEST_DOT_RADIUS + (LARGEST_DOT_RADIUS - SMALLEST_DOT_RADIUS) * position);
            Coordinate at =
                    Mercator.project(shape.focus().latitude(), shape.focus().longitude());
            return new Ellipse2D.Double(view.pixelX(at.x) - radius, view.pixelY(at.y) - radius, 2 * radius, 2 * radius);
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
                .sorted(Comparator.<Cell>comparingInt(cell -> -Math.getExponent(cell.box.getWidth()))
                        .thenComparingDouble(Cell::position))
                .toList();
    }

    /** Returns the cells, in the order of drawing: larger ones first, and then cooler ones. */
    List<Cell> all() {
        return cells;
    }

    /** Returns the cell that is drawn on top at a pixel. */
    Optional<Cell> at(Viewport view, double x, double y) {
        Envelope point = view.at(x, y);
        for (int i = cells.size() - 1; i >= 0; i--) {
            Cell cell = cells.get(i);
            boolean hit = cell.isDot(view, 1)
                    ? cell.dot(view, 1, 1.6).contains(x, y)
                    : cell.box.intersects(point)
                            && (cell.corners.isEmpty() || cell.polygon(view, 0).contains(x, y));
            if (hit) {
                return Optional.of(cell);
            }
        }
        return Optional.empty();
    }

    void draw(Picture frame, Viewport view, double density, ColorRamp ramp) {
        Envelope area = view.envelope();
        Graphics2D graphics = frame.graphics();
        for (Cell cell : cells) {
            if (!cell.box.intersects(area)) {
                continue;
            }
            if (cell.isDot(view, density)) {
                Color color = ramp.at(cell.position);
                for (double glow : List.of(2.3, 1.6)) {
                    graphics.setColor(MapColors.awt(color.deriveColor(0, 1, 1, 0.2)));
                    graphics.fill(cell.dot(view, density, glow));
                }
                graphics.setColor(MapColors.awt(color));
                graphics.fill(cell.dot(view, density, 1));
            } else if (strength(cell.box.minExtent(), view, density) < 1) {
                drawLarge(frame, graphics, cell, view, density, ramp);
            } else if (cell.corners.isEmpty()) {
                fill(frame, view.pixels(cell.box), ramp.premultipliedAt(cell.position));
            } else {
                graphics.setColor(MapColors.awt(ramp.at(cell.position)));
                graphics.fill(cell.polygon(view, 0.7));
            }
        }
        graphics.dispose();
    }

    /** Returns the share of its opacity that a cell this many metres across keeps. */
    static double strength(double meters, Viewport view, double density) {
        double pixels = meters / view.metersPerPixel() / density;
        return Math.max(FAINTEST, Math.min(1, FADES_FROM_PIXELS / pixels));
    }

    private static void drawLarge(
            Picture frame, Graphics2D graphics, Cell cell, Viewport view, double density, ColorRamp ramp) {
        double strength = strength(cell.box.minExtent(), view, density);
        int rim = (int) (RIM_PIXELS * density);
        Shape edge;
        if (cell.corners.isEmpty()) {
            Rectangle box = view.pixels(cell.box);
            fill(frame, box, Picture.scaled(ramp.premultipliedAt(cell.position), (int) (256 * strength)));
            box.grow(-rim / 2 - 1, -rim / 2 - 1);
            // Java2D is slow to stroke a shape that reaches far outside the picture.
            edge = box.intersection(new Rectangle(-rim, -rim, frame.width() + 2 * rim, frame.height() + 2 * rim));
        } else {
            edge = cell.polygon(view, rim / 2.0 + 1);
            graphics.setColor(MapColors.awt(ramp.at(cell.position).deriveColor(0, 1, 1, strength)));
            graphics.fill(edge);
        }
        graphics.setColor(MapColors.awt(ramp.at(cell.position)));
        graphics.setStroke(new BasicStroke(rim));
        graphics.draw(edge);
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
