package dev.muster.core.sim.city;

import dev.muster.core.model.Position;
import java.util.random.RandomGenerator;

/** Points a short way from another. Accurate across a city, away from the poles. */
public final class Offsets {
    static final double METERS_PER_DEGREE = 111_195;

    private Offsets() {}

    /** Returns the point that is the given metres north and east of another. */
    public static Position shifted(Position from, double north, double east) {
        return new Position(
                from.latitude() + north / METERS_PER_DEGREE,
                from.longitude() + east / METERS_PER_DEGREE / Math.cos(Math.toRadians(from.latitude())));
    }

    /** Returns a random point, normally distributed about another. */
    public static Position around(Position centre, double spreadMeters, RandomGenerator random) {
        return shifted(centre, random.nextGaussian(0, spreadMeters), random.nextGaussian(0, spreadMeters));
    }
}
