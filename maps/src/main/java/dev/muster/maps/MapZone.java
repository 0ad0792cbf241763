package dev.muster.maps;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.algorithm.locate.SimplePointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Polygon;

/** An area that is outlined over the heat, with a label inside it. It may have several parts, and holes. */
public final class MapZone {
    private static final GeometryFactory FACTORY = new GeometryFactory();
    private static final int FEWEST_RING_POINTS = 4;

    /** Where else a label may go: the middles of a grid with this many cells to a side. */
    private static final int GRID = 5;

    private final String label;
    private final Geometry projected;
    private final Coordinate inside;
    private final boolean chosen;

    private MapZone(String label, Geometry projected, Coordinate inside, boolean chosen) {
        this.label = label;
        this.projected = projected;
        this.inside = inside;
        this.chosen = chosen;
    }

    /**
     * Each polygon is its outer ring and then its holes, and each ring is closed. Empty if no polygon has an area. It
     * projects every point, so keep it off the JavaFX thread.
     */
    public static Optional<MapZone> of(String label, List<List<List<Bounds>>> polygons) {
        Geometry projected = FACTORY.createMultiPolygon(polygons.stream()
                .filter(rings -> !rings.isEmpty() && rings.get(0).size() >= FEWEST_RING_POINTS)
                .map(rings -> FACTORY.createPolygon(
                        ring(rings.get(0)),
                        rings.stream()
                                .skip(1)
                                .filter(hole -> hole.size() >= FEWEST_RING_POINTS)
                                .map(MapZone::ring)
                                .toArray(LinearRing[]::new)))
                .toArray(Polygon[]::new));
        return projected.isEmpty()
                ? Optional.empty()
                : Optional.of(new MapZone(
                        label, projected, projected.getInteriorPoint().getCoordinate(), false));
    }

    /** Returns the same zone, drawn more strongly than the others. */
    public MapZone chosen() {
        return new MapZone(label, projected, inside, true);
    }

    public Bounds bounds() {
        return Mercator.unproject(projected.getEnvelopeInternal());
    }

    String label() {
        return label;
    }

    Geometry projected() {
        return projected;
    }

    boolean isChosen() {
        return chosen;
    }

    /** Returns projected points for the label, the best first. All are in the zone, and so never in one of its holes. */
    Stream<Coordinate> labelPlaces(Envelope view) {
        Envelope seen = projected.getEnvelopeInternal().intersection(view);
        if (seen.isNull()) {
            return Stream.empty();
        }
        Coordinate best = view.contains(inside) ? inside : seen.centre();
        Stream<Coordinate> others = IntStream.range(0, GRID * GRID)
                .mapToObj(cell -> new Coordinate(
                        seen.getMinX() + seen.getWidth() * (cell % GRID + 0.5) / GRID,
                        seen.getMinY() + seen.getHeight() * (Math.floorDiv(cell, GRID) + 0.5) / GRID))
                .sorted(Comparator.comparingDouble(best::distance))
                .filter(point -> SimplePointInAreaLocator.isContained(point, projected));
        return Stream.concat(Stream.of(inside).filter(view::contains), others);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MapZone zone
                && label.equals(zone.label)
                && chosen == zone.chosen
                && projected.equalsExact(zone.projected);
    }

    @Override
    public int hashCode() {
        return Objects.hash(label, chosen, projected);
    }

    private static LinearRing ring(List<Bounds> points) {
        return FACTORY.createLinearRing(points.stream()
                .map(point -> Mercator.project(point.latitude(), point.longitude()))
                .toArray(Coordinate[]::new));
    }
}
