package dev.muster.maps;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.shape.FillRule;
import javafx.scene.text.Font;
import javafx.scene.text.Text;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryCollection;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Polygon;

/** Draws one frame of the basemap, or of the content over it, on a canvas. */
record MapPainter(GraphicsContext graphics, Basemap basemap, Viewport view, Colors colors) {
    private static final double DETAILED_FROM_PIXELS_PER_DEGREE = 12;
    private static final double[] GRATICULE_DEGREES = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30};
    private static final double GRATICULE_PIXELS = 110;
    private static final double PIXELS_PER_LABEL = 22_000;
    private static final double LABEL_PIXELS_PER_LETTER = 6.5;
    private static final Font LABEL = Font.font("IBM Plex Sans", 11);

    /** The theme's colours. */
    record Colors(Color water, Color land, Color border, Color text, Color accent) {}

    void drawBasemap() {
        graphics.clearRect(0, 0, view.width(), view.height());
        graphics.setFill(colors.water());
        graphics.fillRect(0, 0, view.width(), view.height());
        graphics.setStroke(colors.border());
        graphics.setLineWidth(0.6);
        graphics.setFillRule(FillRule.EVEN_ODD);
        boolean detailed = view.pixelsPerDegree() >= DETAILED_FROM_PIXELS_PER_DEGREE;
        graphics.setFill(colors.land());
        (detailed ? basemap.land : basemap.coarseLand).within(view.envelope()).forEach(this::drawPolygon);
        if (detailed) {
            graphics.setFill(colors.water());
            basemap.lakes.within(view.envelope()).forEach(this::drawPolygon);
            drawGraticule();
        }
    }

    /** Draws everything that {@link HeatRaster} does not: polygons, the overlay, place names, outlines and markers. */
    void drawContent(MapContent content) {
        graphics.clearRect(0, 0, view.width(), view.height());
        content.shapes().stream()
                .filter(shape -> !shape.corners().isEmpty())
                .forEach(shape -> fill(shape, content.color(shape)));
        List<Overlay.Feature> features = content.overlay().features().stream()
                .filter(feature -> feature.projected().getEnvelopeInternal().intersects(view.envelope()))
                .toList();
        features.forEach(feature -> drawGeometry(feature.projected()));
        drawLabels(Stream.concat(
                        features.stream()
                                .filter(feature -> !feature.name().isEmpty())
                                .map(feature -> Map.entry(
                                        feature.name(),
                                        feature.projected()
                                                .getEnvelopeInternal()
                                                .centre())),
                        basemap.cities.stream()
                                .filter(any -> !content.overStreets())
                                .map(projected -> Map.entry(projected.city().name(), projected.at())))
                .iterator());
        Optional.ofNullable(content.hovered()).ifPresent(this::highlight);
        Optional.ofNullable(content.chosen()).ifPresent(box -> outline(box, colors.accent()));
        content.markers().forEach(this::drawMarker);
    }

    /** Returns the last of the shapes that covers a pixel, which is the one drawn on top. */
    Optional<HeatShape> topmost(List<HeatShape> shapes, Point2D pixel) {
        Envelope at = view.at(pixel.getX(), pixel.getY());
        Bounds point = Mercator.unproject(at);
        GeometryFactory geometries = new GeometryFactory();
        return shapes.stream()
                .filter(shape -> shape.bounds().contains(point.latitude(), point.longitude()))
                .filter(shape -> shape.corners().isEmpty()
                        || geometries.createPolygon(ring(shape)).intersects(geometries.createPoint(at.centre())))
                .reduce((under, over) -> over);
    }

    private void fill(HeatShape shape, Color color) {
        graphics.setFill(color);
        beginPath(shape, colors.land(), 1);
        graphics.fill();
        graphics.stroke();
    }

    private void highlight(HeatShape shape) {
        if (shape.corners().isEmpty()) {
            outline(shape.bounds(), colors.text());
        } else {
            beginPath(shape, colors.text(), 2);
            graphics.stroke();
        }
    }

    /** Starts a new path with a shape's outline. */
    private void beginPath(HeatShape shape, Color color, double width) {
        graphics.setStroke(color);
        graphics.setLineWidth(width);
        graphics.beginPath();
        addToPath(ring(shape));
    }

    private Coordinate[] ring(HeatShape shape) {
        return Stream.concat(shape.corners().stream(), shape.corners().stream().limit(1))
                .map(corner -> Mercator.project(corner).centre())
                .toArray(Coordinate[]::new);
    }

    private void drawMarker(MapMarker marker) {
        Rectangle2D at = pixels(marker.at());
        graphics.setFill(colors.text());
        graphics.setStroke(colors.land());
        graphics.setLineWidth(1.5);
        graphics.fillOval(at.getMinX() - 9, at.getMinY() - 9, 18, 18);
        graphics.strokeOval(at.getMinX() - 9, at.getMinY() - 9, 18, 18);
        graphics.setFill(colors.land());
        graphics.fillText(
                marker.label(), at.getMinX() - marker.label().length() * LABEL_PIXELS_PER_LETTER / 2, at.getMinY() + 4);
    }

    private void outline(Bounds bounds, Color color) {
        Rectangle2D box = pixels(bounds);
        graphics.setStroke(color);
        graphics.setLineWidth(2);
        graphics.strokeRect(box.getMinX() - 1, box.getMinY() - 1, box.getWidth() + 1, box.getHeight() + 1);
    }

    private void drawGeometry(Geometry geometry) {
        graphics.setStroke(colors.text());
        graphics.setFill(colors.text().deriveColor(0, 1, 1, 0.15));
        graphics.setLineWidth(1.5);
        graphics.setFillRule(FillRule.EVEN_ODD);
        if (geometry instanceof GeometryCollection parts) {
            IntStream.range(0, parts.getNumGeometries())
                    .mapToObj(parts::getGeometryN)
                    .filter(part -> !part.isEmpty())
                    .forEach(this::drawGeometry);
        } else if (geometry instanceof Polygon area) {
            drawPolygon(area);
        } else if (geometry.getDimension() == 1) {
            graphics.beginPath();
            addToPath(geometry.getCoordinates());
            graphics.stroke();
        } else {
            graphics.strokeOval(
                    view.pixelX(geometry.getCoordinate().x) - 4, view.pixelY(geometry.getCoordinate().y) - 4, 8, 8);
        }
    }

    private Rectangle2D pixels(Bounds bounds) {
        Envelope box = Mercator.project(bounds);
        double left = Math.rint(view.pixelX(box.getMinX()));
        double top = Math.rint(view.pixelY(box.getMaxY()));
        return new Rectangle2D(
                left, top, Math.rint(view.pixelX(box.getMaxX())) - left, Math.rint(view.pixelY(box.getMinY())) - top);
    }

    private void drawGraticule() {
        double degrees = Arrays.stream(GRATICULE_DEGREES)
                .filter(step -> step * view.pixelsPerDegree() >= GRATICULE_PIXELS)
                .findFirst()
                .orElseThrow();
        graphics.setStroke(colors.border().deriveColor(0, 1, 1, 0.5));
        graphics.beginPath();
        basemap.graticule(view.envelope(), degrees).forEach(line -> addToPath(line.getCoordinates()));
        graphics.stroke();
    }

    /** Draws the first names that are in view, skipping any that would touch another name or the edge. */
    private void drawLabels(Iterator<Map.Entry<String, Coordinate>> names) {
        Rectangle2D frame = new Rectangle2D(0, 0, view.width(), view.height());
        List<Rectangle2D> taken = new ArrayList<>();
        graphics.setFont(LABEL);

        while (names.hasNext()) {
            Map.Entry<String, Coordinate> named = names.next();
            double x = view.pixelX(named.getValue().x);
            double y = view.pixelY(named.getValue().y);
            String name = named.getKey();
            Rectangle2D room = new Rectangle2D(x - 12, y - 16, name.length() * LABEL_PIXELS_PER_LETTER + 32, 32);
            if (taken.size() >= view.width() * view.height() / PIXELS_PER_LABEL) {
                return;
            } else if (frame.contains(room) && taken.stream().noneMatch(room::intersects)) {
                taken.add(room);
                Text measured = new Text(name);
                measured.setFont(LABEL);
                graphics.setFill(colors.land().deriveColor(0, 1, 1, 0.8));
                graphics.fillRoundRect(x + 6, y - 7, measured.getLayoutBounds().getWidth() + 6, 15, 6, 6);
                graphics.setFill(colors.text());
                graphics.fillOval(x - 1.5, y - 1.5, 3, 3);
                graphics.fillText(name, x + 9, y + 4);
            }
        }
    }

    private void drawPolygon(Polygon shape) {
        graphics.beginPath();
        addToPath(shape.getExteriorRing().getCoordinates());
        for (int hole = 0; hole < shape.getNumInteriorRing(); hole++) {
            addToPath(shape.getInteriorRingN(hole).getCoordinates());
        }
        graphics.fill();
        graphics.stroke();
    }

    /** Adds a line to the current path. For speed, it skips each point that is within a pixel of the previous one. */
    private void addToPath(Coordinate[] points) {
        Coordinate last = points[0];
        graphics.moveTo(view.pixelX(last.x), view.pixelY(last.y));
        for (int i = 1; i < points.length; i++) {
            if (i == points.length - 1 || points[i].distance(last) >= view.metersPerPixel()) {
                last = points[i];
                graphics.lineTo(view.pixelX(last.x), view.pixelY(last.y));
            }
        }
    }
}
