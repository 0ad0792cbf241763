package dev.muster.core.sim;

import dev.muster.core.model.UserId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The mobility of {@code muster simulate}: people wander at random, and riders do so in the largest cities. */
record RandomWalks(int users) implements Mobility {
    private static final double SHARING = 0.6;
    private static final int USERS_PER_RIDER = 12;
    private static final int RIDERS_PER_CITY = 200;
    private static final double RIDERS_SPREAD_METERS = 2_500;

    @Override
    public @Nullable Movement of(Population.Person person, RandomGenerator random) {
        return person.inStadium() || random.nextDouble() < SHARING ? new RandomWalk(person, random) : null;
    }

    @Override
    public Map<UserId, Movement> riders(RandomGenerator random) {
        int count = users / USERS_PER_RIDER;
        Map<UserId, Movement> riders = new LinkedHashMap<>();
        for (Population.Person rider :
                Population.inLargestCities("rider", count, 1 + count / RIDERS_PER_CITY, RIDERS_SPREAD_METERS, random)) {
            RandomWalk walk = new RandomWalk(rider, random);
            riders.put(rider.id(), (at, elapsed) -> walk.next(at, elapsed.dividedBy(4)));
        }
        return riders;
    }
}
