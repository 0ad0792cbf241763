package dev.muster.core.zones;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.operation.valid.IsValidOp;
import org.locationtech.jts.operation.valid.TopologyValidationError;

/**
 * Reads a zone's GeoJSON, and refuses it with the reason if it is not a valid area. As in RFC 7946, an edge is a straight line in
 * longitude and latitude, and a ring may run either way round.
 *
 * <p>An area may cross the antimeridian in parts that meet there, as the RFC asks. It may also simply step over it, from 179 to
 * -179 or to 181, as drawing tools do. So an edge that spans over 180 degrees goes the short way, unless it runs from -180 to 180.
 */
final class GeoJsonArea {
    static final GeometryFactory FACTORY = new GeometryFactory();

    private static final int TURN = 360;

    /** A part that reaches past this longitude is copied to the far side of the antimeridian, for the points near it there. */
    static final int COPIED_PAST = 170;

    /** Each is a list of rings, and each ring a list of positions. */
    private final List<JsonNode> polygons;

    GeoJsonArea(JsonNode geoJson) {
        polygons = polygonsOf(geoJson);
    }

    int points() {
        return polygons.stream()
                .flatMap(JsonNode::valueStream)
                .mapToInt(JsonNode::size)
                .sum();
    }

    /**
     * In longitude and latitude. Parts may touch or overlap. They are not joined, since a grid of them has far more corners than
     * points.
     *
     * @param check false for a shape that was checked before it was stored
     */
    List<Polygon> parts(boolean check) {
        List<Polygon> parts = new ArrayList<>();
        for (int i = 0; i < polygons.size(); i++) {
            String name = polygons.size() == 1 ? "the polygon" : "polygon " + (i + 1);
            Polygon part = polygon(polygons.get(i), name);
            if (check) {
                checkValid(part, name);
            }
            parts.add(part);
            if (part.getEnvelopeInternal().getMaxX() > COPIED_PAST) {
                parts.add((Polygon) shifted(part, -TURN));
            }
            if (part.getEnvelopeInternal().getMinX() < -COPIED_PAST) {
                parts.add((Polygon) shifted(part, TURN));
            }
        }
        return parts;
    }

    private static List<JsonNode> polygonsOf(JsonNode json) {
        return switch (json.path("type").asText()) {
            case "Polygon" -> List.of(list(json.path("coordinates"), "A Polygon's coordinates", "rings"));
            case "MultiPolygon" ->
                list(json.path("coordinates"), "A MultiPolygon's coordinates", "polygons")
                        .valueStream()
                        .map(polygon -> list(polygon, "Each polygon", "rings"))
                        .toList();
            case "Feature" -> polygonsOf(json.path("geometry"));
            case "FeatureCollection" -> {
                if (json.path("features").size() != 1) {
                    throw Refusal.badInput("A zone is one feature, and this collection has "
                            + json.path("features").size() + ". Put each under a name of its own.");
                }
                yield polygonsOf(json.path("features").path(0));
            }
            default ->
                throw Refusal.badInput("A zone is a GeoJSON object whose type is Polygon or MultiPolygon, "
                        + "or a Feature with one as its geometry.");
        };
    }

    private static JsonNode list(JsonNode json, String what, String of) {
        if (!json.isArray() || json.isEmpty()) {
            throw Refusal.badInput(what + " must be a list of " + of + ", and not an empty one.");
        }
        return json;
    }

    private static Polygon polygon(JsonNode rings, String name) {
        LinearRing shell = ring(rings.get(0), "Ring 1 of " + name);
        LinearRing[] holes = new LinearRing[rings.size() - 1];
        for (int i = 0; i < holes.length; i++) {
            LinearRing hole = ring(rings.get(i + 1), "Ring " + (i + 2) + " of " + name);
            double apart = shell.getEnvelopeInternal().centre().x
                    - hole.getEnvelopeInternal().centre().x;
            holes[i] = (LinearRing) shifted(hole, TURN * Math.rint(apart / TURN));
        }
        return FACTORY.createPolygon(shell, holes);
    }

    private static void checkValid(Polygon polygon, String name) {
        TopologyValidationError error = new IsValidOp(polygon).getValidationError();
        if (error != null) {
            throw Refusal.badInput(String.format(
                    Locale.ROOT,
                    "The shape of %s is not valid: %s, at or near [%.6f, %.6f].",
                    name,
                    error.getMessage().toLowerCase(Locale.ROOT),
                    Math.IEEEremainder(error.getCoordinate().x, TURN),
                    error.getCoordinate().y));
        }
    }

    private static LinearRing ring(JsonNode positions, String name) {
        Coordinate[] given = list(positions, name, "positions")
                .valueStream()
                .map(position -> coordinate(position, name))
                .toArray(Coordinate[]::new);
        if (given.length < 4) {
            throw Refusal.badInput(name + " needs at least 4 positions, of which the last repeats the first.");
        } else if (!given[0].equals2D(given[given.length - 1])) {
            throw Refusal.badInput(name + " is not closed: its last position must repeat its first.");
        } else if (Arrays.stream(given).allMatch(point -> Math.abs(point.x) > TURN / 2.0)) {
            throw outOfRange(name);
        }
        Coordinate[] unwrapped = given.clone();
        int turns = 0;
        for (int i = 1; i < given.length; i++) {
            double step = given[i].x - given[i - 1].x;
            if (Math.abs(step) > TURN / 2.0 && Math.abs(step) != TURN) {
                turns -= (int) Math.signum(step);
            }
            unwrapped[i] = new Coordinate(given[i].x + TURN * turns, given[i].y);
        }
        if (turns != 0) {
            throw Refusal.badInput(
                    name + " goes round a pole, because an edge that spans over 180 degrees crosses the "
                            + "antimeridian. Add a position in the middle of such an edge, or close the ring along latitude 90 or -90.");
        }
        return FACTORY.createLinearRing(unwrapped);
    }

    private static Coordinate coordinate(JsonNode position, String ring) {
        if (!position.path(0).isNumber() || !position.path(1).isNumber()) {
            throw Refusal.badInput(ring + " must be a list of positions, each [longitude, latitude] in numbers.");
        }
        Coordinate point =
                new Coordinate(position.get(0).asDouble(), position.get(1).asDouble());
        if (Math.abs(point.x) > TURN || Math.abs(point.y) > 90) {
            throw outOfRange(ring);
        }
        return point;
    }

    private static Refusal outOfRange(String ring) {
        return Refusal.badInput(ring
                + " has a position out of range. Each is [longitude, latitude], in that order, in WGS 84 degrees.");
    }

    private static Geometry shifted(Geometry geometry, double degrees) {
        return AffineTransformation.translationInstance(degrees, 0).transform(geometry);
    }
}
