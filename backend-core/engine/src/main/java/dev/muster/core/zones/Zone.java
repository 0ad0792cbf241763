package dev.muster.core.zones;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.geo.Box;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import dev.muster.core.model.ZoneName;
import dev.muster.core.text.Json;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import org.locationtech.jts.simplify.TopologyPreservingSimplifier;

/** A zone's shape, ready to be asked about. Thread-safe. */
public final class Zone {
    private static final int MAX_COVER = 200;
    private static final Envelope WORLD = new Envelope(-180, 180, -90, 90);

    private final ZoneName name;
    private final long version;
    private final int points;
    private final List<ZonePart> parts;
    private final Map<Integer, Optional<List<Long>>> covers = new ConcurrentHashMap<>(2);

    /** Refuses a shape that is not valid. */
    Zone(ZoneName name, long version, GeoJsonArea area) {
        this.name = name;
        this.version = version;
        points = area.points();
        parts = polygonsOf(area.geometry())
                .map(polygon -> new ZonePart(name, polygon))
                .toList();
    }

    public static Zone of(ZoneStore.Stored stored) {
        return new Zone(
                stored.zone(),
                stored.version(),
                new GeoJsonArea(Json.read(requireNonNull(stored.geoJson()), JsonNode.class)));
    }

    public ZoneName name() {
        return name;
    }

    long version() {
        return version;
    }

    int points() {
        return points;
    }

    List<ZonePart> parts() {
        return parts;
    }

    /** A point on the edge is inside. */
    public boolean contains(Position position) {
        return parts.stream().anyMatch(part -> part.contains(position));
    }

    /** A zone that crosses the antimeridian has every longitude. */
    public Box bounds() {
        Envelope all = new Envelope();
        parts.forEach(part -> all.expandToInclude(part.envelope.intersection(WORLD)));
        return new Box(all.getMinX(), all.getMinY(), all.getMaxX(), all.getMaxY());
    }

    /** False only if no point of this H3 cell is in the zone. */
    public boolean mayTouch(long cell) {
        return anyMayTouch(List.of(this), cell);
    }

    public static boolean anyMayTouch(List<Zone> zones, long cell) {
        Envelope area = ZonePart.around(Hexes.centre(cell), Hexes.reach(Hexes.resolution(cell)));
        return zones.stream().anyMatch(zone -> zone.parts.stream().anyMatch(part -> part.touches(area)));
    }

    /** H3 cells that hold all of the zone, at the first of these resolutions that needs only a few. Empty for a large zone. */
    public Optional<List<Long>> cover(List<Integer> resolutions) {
        return resolutions.stream()
                .flatMap(resolution -> covers.computeIfAbsent(resolution, this::fill).stream())
                .findFirst();
    }

    /** Each polygon's rings, the outer one first, without details smaller than some degrees. They end at the antimeridian. */
    public List<List<List<Position>>> outline(double degrees) {
        return parts.stream()
                .map(part -> WORLD.contains(part.envelope)
                        ? part.polygon
                        : OverlayNGRobust.overlay(
                                part.polygon, GeoJsonArea.FACTORY.toGeometry(WORLD), OverlayNG.INTERSECTION))
                .flatMap(inTheWorld -> polygonsOf(TopologyPreservingSimplifier.simplify(inTheWorld, degrees)))
                .map(polygon -> Stream.concat(
                                Stream.of(polygon.getExteriorRing()),
                                IntStream.range(0, polygon.getNumInteriorRing()).mapToObj(polygon::getInteriorRingN))
                        .map(ring -> Arrays.stream(ring.getCoordinates())
                                .map(Zone::position)
                                .toList())
                        .toList())
                .toList();
    }

    /** Spreads from a corner of each part to every cell that may touch the zone. */
    private Optional<List<Long>> fill(int resolution) {
        Set<Long> cover = new LinkedHashSet<>();
        Set<Long> met = new HashSet<>();
        Queue<Long> next = new ArrayDeque<>();
        parts.forEach(part -> next.add(Hexes.cell(position(part.polygon.getCoordinate()), resolution)));
        while (!next.isEmpty() && cover.size() <= MAX_COVER) {
            long cell = next.remove();
            if (met.add(cell) && mayTouch(cell)) {
                cover.add(cell);
                next.addAll(Hexes.around(cell));
            }
        }
        return cover.size() > MAX_COVER ? Optional.empty() : Optional.of(List.copyOf(cover));
    }

    private static Position position(Coordinate point) {
        return new Position(point.y, Math.IEEEremainder(point.x, 360));
    }

    private static Stream<Polygon> polygonsOf(Geometry geometry) {
        return IntStream.range(0, geometry.getNumGeometries())
                .mapToObj(geometry::getGeometryN)
                .filter(part -> part instanceof Polygon && !part.isEmpty())
                .map(Polygon.class::cast);
    }
}
