package dev.muster.maps;

import static dev.muster.maps.MapColors.Token.ACCENT;
import static dev.muster.maps.MapColors.Token.LABEL;
import static dev.muster.maps.MapColors.Token.LAND;
import static dev.muster.maps.MapColors.Token.TEXT;
import static dev.muster.maps.MapColors.Token.ZONE;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.util.List;
import org.locationtech.jts.awt.PointShapeFactory;
import org.locationtech.jts.awt.ShapeWriter;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryCollection;

/** Draws the lines that lie over the heat: zones, the user's overlay, outlines, the hovered and chosen cells, and labels' dots. */
final class MarkPainter {
    private static final int DASH_PIXELS = 4;
    private static final int MIN_BOX_PIXELS = 6;
    private static final int GLOW_FROM_PIXELS = 160;

    private final Graphics2D graphics;
    private final Viewport view;
    private final double density;
    private final MapColors colors;

    /** {@code view} is in the frame's own pixels, of which there are {@code density} to each of JavaFX's. */
    MarkPainter(Picture frame, Viewport view, double density, MapColors colors) {
        graphics = frame.graphics();
        this.view = view;
        this.density = density;
        this.colors = colors;
    }

    void draw(MapContent content, List<LabelLayer.Anchor> anchors) {
        ShapeWriter shapes = new ShapeWriter(
                (from, to) -> to.setLocation(view.pixelX(from.x), view.pixelY(from.y)),
                new PointShapeFactory.Circle(9 * density));
        shapes.setDecimation(view.metersPerPixel());
        content.overlay().features().forEach(feature -> drawGeometry(feature.projected(), shapes));
        content.zones().forEach(zone -> drawZone(zone, shapes));
        for (MapOutline outline : content.outlines()) {
            graphics.setColor(colors.awt(TEXT, outline.label().isEmpty() ? 0.22 : 0.95));
            drawBox(
                    view.pixels(Mercator.project(outline.bounds())),
                    outline.label().isEmpty() ? 1 : 2,
                    outline.dashed());
        }
        HeatCells.Cell hovered = content.hovered();
        if (hovered != null) {
            graphics.setColor(colors.awt(TEXT));
            if (hovered.in(view, density) instanceof Rectangle box) {
                drawBox(box, 2, false);
            } else {
                stroke(hovered.in(view, density), 2);
            }
        }
        if (content.chosen() != null) {
            drawInnerGlow(view.pixels(Mercator.project(content.chosen())));
            graphics.setColor(colors.awt(ACCENT));
            drawBox(view.pixels(Mercator.project(content.chosen())), 2, false);
        }
        anchors.forEach(this::drawAnchor);
        graphics.dispose();
    }

    /** The line has an edge in the land's colour, so that it shows over any heat. */
    private void drawZone(MapZone zone, ShapeWriter shapes) {
        if (zone.projected().getEnvelopeInternal().intersects(view.envelope())) {
            Shape shape = shapes.toShape(zone.projected());
            double width = zone.isChosen() ? 3 : 1.5;
            graphics.setColor(colors.awt(ZONE, zone.isChosen() ? 0.22 : 0.09));
            graphics.fill(shape);
            graphics.setColor(colors.awt(LAND, 0.6));
            stroke(shape, width + 2);
            graphics.setColor(colors.awt(ZONE));
            stroke(shape, width);
        }
    }

    private void drawGeometry(Geometry geometry, ShapeWriter shapes) {
        if (!geometry.getEnvelopeInternal().intersects(view.envelope())) {
            return;
        } else if (geometry instanceof GeometryCollection parts) {
            for (int i = 0; i < parts.getNumGeometries(); i++) {
                drawGeometry(parts.getGeometryN(i), shapes);
            }
            return;
        }
        Shape shape = shapes.toShape(geometry);
        if (geometry.getDimension() == 2) {
            graphics.setColor(colors.awt(TEXT, 0.15));
            graphics.fill(shape);
        }
        graphics.setColor(colors.awt(TEXT));
        stroke(shape, 1.5);
    }

    /** Draws a box's sides as plain rectangles, which is far quicker than stroking, and sharp. */
    private void drawBox(Rectangle box, int width, boolean dashed) {
        int thick = (int) Math.round(width * density);
        int grown = Math.max(0, (MIN_BOX_PIXELS - box.width + 1) / 2);
        int left = box.x - grown - 1;
        int top = box.y - grown - 1;
        int right = box.x + box.width + grown;
        int bottom = box.y + box.height + grown;
        if (right < 0 || bottom < 0 || left > view.width() || top > view.height()) {
            return;
        }
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_OFF);
        int dash = dashed ? (int) (DASH_PIXELS * density) : Math.max(right - left, bottom - top);
        for (int x = firstDash(left, dash); x < Math.min(right, view.width()); x += 2 * dash) {
            graphics.fillRect(x, top, Math.min(dash, right - x), thick);
            graphics.fillRect(x, bottom - thick, Math.min(dash, right - x), thick);
        }
        for (int y = firstDash(top, dash); y < Math.min(bottom, view.height()); y += 2 * dash) {
            graphics.fillRect(left, y, thick, Math.min(dash, bottom - y));
            graphics.fillRect(right - thick, y, thick, Math.min(dash, bottom - y));
        }
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    }

    /** A large box may have only one side in view. A glow shows that the line is an edge, and which side is inside. */
    private void drawInnerGlow(Rectangle box) {
        if (Math.min(box.width, box.height) >= GLOW_FROM_PIXELS * density) {
            graphics.setColor(colors.awt(ACCENT, 0.045));
            for (int width = 4; width <= 24; width += 4) {
                drawBox(box, width, false);
            }
        }
    }

    /** Skips the dashes that come before the view begins. */
    private static int firstDash(int from, int dash) {
        return from >= 0 ? from : from % (2 * dash);
    }

    private void drawAnchor(LabelLayer.Anchor anchor) {
        double x = anchor.at().getX() * density;
        double y = anchor.at().getY() * density;
        if (!anchor.label().equals(anchor.at())) {
            graphics.setColor(colors.awt(TEXT, 0.7));
            stroke(
                    new Line2D.Double(
                            x,
                            y,
                            anchor.label().getX() * density,
                            anchor.label().getY() * density),
                    1);
        }
        double radius = anchor.strong() ? 2.2 : 1.7;
        graphics.setColor(colors.awt(LAND, 0.85));
        fillCircle(x, y, radius + 1.1);
        graphics.setColor(colors.awt(anchor.strong() ? TEXT : LABEL));
        fillCircle(x, y, radius);
    }

    private void fillCircle(double x, double y, double radius) {
        double pixels = radius * density;
        graphics.fill(new Ellipse2D.Double(x - pixels, y - pixels, 2 * pixels, 2 * pixels));
    }

    private void stroke(Shape shape, double width) {
        graphics.setStroke(new BasicStroke((float) (width * density), BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
        graphics.draw(shape);
    }
}
