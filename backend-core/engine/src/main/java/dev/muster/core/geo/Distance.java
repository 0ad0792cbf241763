package dev.muster.core.geo;

import dev.muster.core.model.Position;

/** Great-circle distance on a sphere of the Earth's mean radius, which is within 0.6% of the true geodesic. */
public final class Distance {
    static final double EARTH_RADIUS_METERS = 6_371_008.8;

    private Distance() {}

    public static double meters(Position one, Position other) {
        return meters(one.latitude(), other.latitude(), one.longitude() - other.longitude());
    }

    static double meters(double latitude, double otherLatitude, double longitudeGap) {
        double half = haversine(latitude - otherLatitude)
                + Math.cos(Math.toRadians(latitude))
                        * Math.cos(Math.toRadians(otherLatitude))
                        * haversine(longitudeGap);
        return 2 * EARTH_RADIUS_METERS * Math.asin(Math.sqrt(Math.min(1, half)));
    }

    private static double haversine(double degrees) {
        double sine = Math.sin(Math.toRadians(degrees) / 2);
        return sine * sine;
    }
}
