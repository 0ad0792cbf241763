package dev.muster.maps;

import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/**
 * The Web Mercator projection, in metres, in which a geohash cell stays a rectangle. It uses the closed form, because
 * setting up GeoTools' transforms would delay the first picture. A point beyond the projected world is moved to its edge.
 */
final class Mercator {
    private static final double RADIUS = 6_378_137;
    private static final double MAX_LATITUDE = 85.0511;

    /** The distance from the centre of the projected world, which is square, to its edge. */
    static final double EDGE = Math.PI * RADIUS;

    private Mercator() {}

    static double x(double longitude) {
        return RADIUS * Math.toRadians(clamp(longitude, 180));
    }

    static double y(double latitude) {
        return RADIUS * Math.log(Math.tan(Math.PI / 4 + Math.toRadians(clamp(latitude, MAX_LATITUDE)) / 2));
    }

    static double longitude(double x) {
        return Math.toDegrees(clamp(x, EDGE) / RADIUS);
    }

    static double latitude(double y) {
        return Math.toDegrees(Math.atan(Math.sinh(clamp(y, EDGE) / RADIUS)));
    }

    static Coordinate project(double latitude, double longitude) {
        return new Coordinate(x(longitude), y(latitude));
    }

    static Envelope project(Bounds box) {
        return new Envelope(x(box.west()), x(box.east()), y(box.south()), y(box.north()));
    }

    /** Projects a geometry in place, and returns it. */
    static Geometry project(Geometry degrees) {
        degrees.apply((Coordinate point) -> point.setCoordinate(project(point.y, point.x)));
        degrees.geometryChanged();
        return degrees;
    }

    static Bounds unproject(Envelope box) {
        return new Bounds(
                latitude(box.getMinY()), longitude(box.getMinX()), latitude(box.getMaxY()), longitude(box.getMaxX()));
    }

    /** Returns the metres on the ground for one projected metre, at this projected {@code y}. */
    static double groundPerMeter(double y) {
        return Math.cos(Math.toRadians(latitude(y)));
    }

    private static double clamp(double value, double limit) {
        return Math.max(-limit, Math.min(limit, value));
    }
}
