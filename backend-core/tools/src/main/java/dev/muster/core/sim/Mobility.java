package dev.muster.core.sim;

import dev.muster.core.model.UserId;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Says which of a population share a position, who its riders are, and how they all move. */
interface Mobility {
    /** Returns null for somebody who does not share a position. */
    @Nullable
    Movement of(Population.Person person, RandomGenerator random);

    /** Returns the riders, in a fixed order. */
    Map<UserId, Movement> riders(RandomGenerator random);
}
