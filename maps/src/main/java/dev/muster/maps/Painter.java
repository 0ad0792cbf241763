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

/** Draws one frame of one layer. */
record Painter(GraphicsContext pen, Atlas atlas, Viewport view, Inks inks) {
    private static final double DETAILED_FROM_PIXELS_PER_DEGREE = 12;
    private static final double[] GRATICULE_DEGREES = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30};
    private static final double GRATICULE_PIXELS = 110;
    private static final double PIXELS_PER_LABEL = 22_000;
    private static final double LABEL_PIXELS_PER_LETTER = 6.5;
    private static final Font LABEL = Font.font("IBM Plex Sans", 11);

    /** The theme's colours. */
    record Inks(Color water, Color land, Color frontier, Color text, Color accent) {}

    void basemap() {
        pen.clearRect(0, 0, view.width(), view.height());
        pen.setFill(inks.water());
        pen.fillRect(0, 0, view.width(), view.height());
        pen.setStroke(inks.frontier());
        pen.setLineWidth(0.6);
        pen.setFillRule(FillRule.EVEN_ODD);
        boolean detailed = view.pixelsPerDegree() >= DETAILED_FROM_PIXELS_PER_DEGREE;
        pen.setFill(inks.land());
        (detailed ? atlas.land : atlas.roughLand).within(view.envelope()).forEach(this::polygon);
        if (detailed) {
            pen.setFill(inks.water());
            atlas.lakes.within(view.envelope()).forEach(this::polygon);
            graticule();
        }
    }

    /** The tiles that a {@link Mosaic} leaves out, with the names of places over them. */
    void scenery(Scenery scenery) {
        pen.clearRect(0, 0, view.width(), view.height());
        scenery.tiles().stream()
                .filter(tile -> !tile.corners().isEmpty())
                .forEach(tile -> fill(tile, scenery.color(tile)));
        List<Overlay.Shape> shapes = scenery.overlay().shapes().stream()
                .filter(shape -> shape.projected().getEnvelopeInternal().intersects(view.envelope()))
                .toList();
        shapes.forEach(shape -> shape(shape.projected()));
        labels(Stream.concat(
                        shapes.stream()
                                .filter(shape -> !shape.name().isEmpty())
                                .map(shape -> Map.entry(
                                        shape.name(),
                                        shape.projected().getEnvelopeInternal().centre())),
                        atlas.towns.stream()
                                .filter(any -> !scenery.overStreets())
                                .map(town -> Map.entry(town.place().name(), town.at())))
                .iterator());
        Optional.ofNullable(scenery.hovered()).ifPresent(this::highlight);
        Optional.ofNullable(scenery.chosen()).ifPresent(box -> outline(box, inks.accent()));
        scenery.markers().forEach(this::marker);
    }

    /** The last of the tiles that covers a pixel. */
    Optional<Tile> topmost(List<Tile> tiles, Point2D pixel) {
        Envelope at = view.at(pixel.getX(), pixel.getY());
        Bounds point = atlas.mercator.unproject(at);
        GeometryFactory shapes = new GeometryFactory();
        return tiles.stream()
                .filter(tile -> tile.bounds().contains(point.latitude(), point.longitude()))
                .filter(tile -> tile.corners().isEmpty()
                        || shapes.createPolygon(ring(tile)).intersects(shapes.createPoint(at.centre())))
                .reduce((under, over) -> over);
    }

    private void fill(Tile tile, Color color) {
        pen.setFill(color);
        path(tile, inks.land(), 1);
        pen.fill();
        pen.stroke();
    }

    private void highlight(Tile tile) {
        if (tile.corners().isEmpty()) {
            outline(tile.bounds(), inks.text());
        } else {
            path(tile, inks.text(), 2);
            pen.stroke();
        }
    }

    /** Makes a tile's shape the pen's path. */
    private void path(Tile tile, Color ink, double width) {
        pen.setStroke(ink);
        pen.setLineWidth(width);
        pen.beginPath();
        trace(ring(tile));
    }

    private Coordinate[] ring(Tile tile) {
        return Stream.concat(tile.corners().stream(), tile.corners().stream().limit(1))
                .map(corner -> atlas.mercator.project(corner).centre())
                .toArray(Coordinate[]::new);
    }

    private void marker(Marker marker) {
        Rectangle2D at = pixels(marker.at());
        pen.setFill(inks.text());
        pen.setStroke(inks.land());
        pen.setLineWidth(1.5);
        pen.fillOval(at.getMinX() - 9, at.getMinY() - 9, 18, 18);
        pen.strokeOval(at.getMinX() - 9, at.getMinY() - 9, 18, 18);
        pen.setFill(inks.land());
        pen.fillText(
                marker.label(), at.getMinX() - marker.label().length() * LABEL_PIXELS_PER_LETTER / 2, at.getMinY() + 4);
    }

    private void outline(Bounds bounds, Color ink) {
        Rectangle2D box = pixels(bounds);
        pen.setStroke(ink);
        pen.setLineWidth(2);
        pen.strokeRect(box.getMinX() - 1, box.getMinY() - 1, box.getWidth() + 1, box.getHeight() + 1);
    }

    private void shape(Geometry geometry) {
        pen.setStroke(inks.text());
        pen.setFill(inks.text().deriveColor(0, 1, 1, 0.15));
        pen.setLineWidth(1.5);
        pen.setFillRule(FillRule.EVEN_ODD);
        if (geometry instanceof GeometryCollection parts) {
            IntStream.range(0, parts.getNumGeometries())
                    .mapToObj(parts::getGeometryN)
                    .filter(part -> !part.isEmpty())
                    .forEach(this::shape);
        } else if (geometry instanceof Polygon area) {
            polygon(area);
        } else if (geometry.getDimension() == 1) {
            pen.beginPath();
            trace(geometry.getCoordinates());
            pen.stroke();
        } else {
            pen.strokeOval(
                    view.pixelX(geometry.getCoordinate().x) - 4, view.pixelY(geometry.getCoordinate().y) - 4, 8, 8);
        }
    }

    private Rectangle2D pixels(Bounds bounds) {
        Envelope box = atlas.mercator.project(bounds);
        double left = Math.rint(view.pixelX(box.getMinX()));
        double top = Math.rint(view.pixelY(box.getMaxY()));
        return new Rectangle2D(
                left, top, Math.rint(view.pixelX(box.getMaxX())) - left, Math.rint(view.pixelY(box.getMinY())) - top);
    }

    private void graticule() {
        double degrees = Arrays.stream(GRATICULE_DEGREES)
                .filter(step -> step * view.pixelsPerDegree() >= GRATICULE_PIXELS)
                .findFirst()
                .orElseThrow();
        pen.setStroke(inks.frontier().deriveColor(0, 1, 1, 0.5));
        pen.beginPath();
        atlas.graticule(view.envelope(), degrees).forEach(line -> trace(line.getCoordinates()));
        pen.stroke();
    }

    /** The first names in view, skipping any that would touch another or the edge. */
    private void labels(Iterator<Map.Entry<String, Coordinate>> names) {
        Rectangle2D frame = new Rectangle2D(0, 0, view.width(), view.height());
        List<Rectangle2D> taken = new ArrayList<>();
        pen.setFont(LABEL);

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
                pen.setFill(inks.land().deriveColor(0, 1, 1, 0.8));
                pen.fillRoundRect(x + 6, y - 7, measured.getLayoutBounds().getWidth() + 6, 15, 6, 6);
                pen.setFill(inks.text());
                pen.fillOval(x - 1.5, y - 1.5, 3, 3);
                pen.fillText(name, x + 9, y + 4);
            }
        }
    }

    private void polygon(Polygon shape) {
        pen.beginPath();
        trace(shape.getExteriorRing().getCoordinates());
        for (int hole = 0; hole < shape.getNumInteriorRing(); hole++) {
            trace(shape.getInteriorRingN(hole).getCoordinates());
        }
        pen.fill();
        pen.stroke();
    }

    /** Leaves out each point that is within a pixel of the one before. */
    private void trace(Coordinate[] points) {
        Coordinate last = points[0];
        pen.moveTo(view.pixelX(last.x), view.pixelY(last.y));
        for (int i = 1; i < points.length; i++) {
            if (i == points.length - 1 || points[i].distance(last) >= view.metersPerPixel()) {
                last = points[i];
                pen.lineTo(view.pixelX(last.x), view.pixelY(last.y));
            }
        }
    }
}
