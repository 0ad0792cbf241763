package dev.muster.maps;

import org.geotools.api.parameter.ParameterValueGroup;
import org.geotools.api.referencing.FactoryException;
import org.geotools.api.referencing.operation.MathTransform;
import org.geotools.api.referencing.operation.TransformException;
import org.geotools.referencing.GeodeticCalculator;
import org.geotools.referencing.operation.DefaultMathTransformFactory;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/**
 * The Web Mercator projection, in metres, in which a geohash cell stays a rectangle. It is built from its parameters,
 * because looking up EPSG:3857 takes seconds.
 */
final class Mercator {
    private static final double RADIUS = 6_378_137;
    private static final double MAX_LATITUDE = 85.0511;

    /** The distance from the centre of the projected world, which is square, to its edge. */
    static final double EDGE = Math.PI * RADIUS;

    private final MathTransform forward;
    private final MathTransform backward;

    Mercator() {
        try {
            DefaultMathTransformFactory factory = new DefaultMathTransformFactory();
            ParameterValueGroup parameters = factory.getDefaultParameters("Popular Visualisation Pseudo Mercator");
            parameters.parameter("semi_major").setValue(RADIUS);
            parameters.parameter("semi_minor").setValue(RADIUS);
            forward = factory.createParameterizedTransform(parameters);
            backward = forward.inverse();
        } catch (FactoryException | TransformException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Projects a point. One that lies beyond the projected world is moved to its edge. */
    Coordinate project(double latitude, double longitude) {
        return apply(
                forward,
                Math.max(-180, Math.min(180, longitude)),
                Math.max(-MAX_LATITUDE, Math.min(MAX_LATITUDE, latitude)));
    }

    Envelope project(Bounds box) {
        return new Envelope(project(box.south(), box.west()), project(box.north(), box.east()));
    }

    /** Projects a geometry in place, and returns it. */
    Geometry project(Geometry degrees) {
        degrees.apply((Coordinate point) -> point.setCoordinate(project(point.y, point.x)));
        degrees.geometryChanged();
        return degrees;
    }

    Bounds unproject(Envelope box) {
        Coordinate low = unproject(box.getMinX(), box.getMinY());
        Coordinate high = unproject(box.getMaxX(), box.getMaxY());
        return new Bounds(low.y, low.x, high.y, high.x);
    }

    /** Returns the metres on the ground for one projected metre, measured eastwards at this projected {@code y}. */
    double groundPerMeter(double y) {
        double step = 1_000;
        Coordinate from = unproject(0, y);
        GeodeticCalculator geodesic = new GeodeticCalculator();
        geodesic.setStartingGeographicPoint(from.x, from.y);
        geodesic.setDestinationGeographicPoint(unproject(step, y).x, from.y);
        return geodesic.getOrthodromicDistance() / step;
    }

    private Coordinate unproject(double x, double y) {
        return apply(backward, Math.max(-EDGE, Math.min(EDGE, x)), Math.max(-EDGE, Math.min(EDGE, y)));
    }

    private static Coordinate apply(MathTransform transform, double x, double y) {
        double[] point = {x, y};
        try {
            transform.transform(point, 0, point, 0, 1);
        } catch (TransformException e) {
            throw new IllegalArgumentException(e);
        }
        return new Coordinate(point[0], point[1]);
    }
}
