package dev.muster.core.sim;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** The path of a simulated person, who stands, walks or drives at random, and turns back when far from home. */
final class RandomWalk implements Movement {
    private static final double[] METERS_PER_SECOND = {0, 0, 1.4, 1.4, 1.4, 11};
    private static final double ROAM_METERS = 3_000;
    private static final double ROAM_IN_STADIUM_METERS = 60;

    private final Population.Person person;
    private final RandomGenerator random;
    private final double speed;
    private double north;
    private double east;
    private double heading;

    RandomWalk(Population.Person person, RandomGenerator random) {
        this.person = person;
        this.random = random;
        speed = person.inStadium() ? 0.5 : METERS_PER_SECOND[random.nextInt(METERS_PER_SECOND.length)];
        heading = random.nextDouble(2 * Math.PI);
    }

    @Override
    public Position next(Instant at, Duration time) {
        boolean far = Math.hypot(north, east) > (person.inStadium() ? ROAM_IN_STADIUM_METERS : ROAM_METERS);
        heading = far ? Math.atan2(-east, -north) : heading + random.nextGaussian(0, 0.5);
        double meters = speed * time.toMillis() / 1000;
        north += meters * Math.cos(heading);
        east += meters * Math.sin(heading);
        return Population.shifted(person.home(), north, east);
    }
}
