package dev.muster.core.zones;

import dev.muster.core.model.Position;
import dev.muster.core.model.ZoneName;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.util.GeometricShapeFactory;

/** One polygon of a zone, with its holes. Thread-safe. */
final class ZonePart {
    static final double METERS_PER_DEGREE = 111_195;

    private static final int POINTS_OF_A_CIRCLE = 16;

    final ZoneName zone;
    final Polygon polygon;
    final Envelope envelope;
    private final PreparedGeometry prepared;

    /** The most that a rider must be inside it to have entered: a third of a strip's width, or a sixth of a square's. Some point of any shape is deeper. */
    final double widestMargin;

    ZonePart(ZoneName zone, Polygon polygon) {
        this.zone = zone;
        this.polygon = polygon;
        envelope = polygon.getEnvelopeInternal();
        prepared = PreparedGeometryFactory.prepare(polygon);
        Geometry inMeters = AffineTransformation.scaleInstance(
                        METERS_PER_DEGREE * Math.cos(Math.toRadians(envelope.centre().y)), METERS_PER_DEGREE)
                .transform(polygon);
        widestMargin = 2 * inMeters.getArea() / inMeters.getLength() / 3;
    }

    /** A point on the edge is inside. */
    boolean contains(Position position) {
        return contains(new Coordinate(position.longitude(), position.latitude()));
    }

    boolean contains(Coordinate point) {
        return envelope.contains(point) && prepared.intersects(GeoJsonArea.FACTORY.createPoint(point));
    }

    boolean touches(Envelope area) {
        return envelope.intersects(area) && prepared.intersects(GeoJsonArea.FACTORY.toGeometry(area));
    }

    boolean isWithin(double meters, Position position) {
        return contains(position)
                || (envelope.intersects(around(position, meters)) && prepared.intersects(circle(position, meters)));
    }

    /** A box that holds every point within some metres. Near a pole it has every longitude. */
    static Envelope around(Position centre, double meters) {
        double north = meters / METERS_PER_DEGREE;
        double east = north / Math.cos(Math.toRadians(Math.min(90, Math.abs(centre.latitude()) + north)));
        return east > 180 - GeoJsonArea.COPIED_PAST
                ? new Envelope(-180, 180, centre.latitude() - north, centre.latitude() + north)
                : new Envelope(
                        centre.longitude() - east,
                        centre.longitude() + east,
                        centre.latitude() - north,
                        centre.latitude() + north);
    }

    static Geometry circle(Position centre, double meters) {
        GeometricShapeFactory shapes = new GeometricShapeFactory(GeoJsonArea.FACTORY);
        shapes.setEnvelope(around(centre, meters));
        shapes.setNumPoints(POINTS_OF_A_CIRCLE);
        return shapes.createEllipse();
    }
}
