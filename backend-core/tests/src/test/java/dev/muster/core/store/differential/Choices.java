package dev.muster.core.store.differential;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices among few values, so that operations collide. */
final class Choices {
    /** A time that an operation is given lies before or after both stores' clocks, so it compares alike with each. */
    static final Instant PAST = Instant.parse("2020-02-02T00:00:00Z");

    static final Instant FUTURE = Instant.parse("2200-02-02T00:00:00Z");

    private static final List<NodeId> NODES =
            List.of(new NodeId("one", 1), new NodeId("one", 2), new NodeId("two", -3));

    /** Metres, hundreds of metres and kilometres apart, and one that Java writes with an exponent. */
    private static final List<Position> POSITIONS = List.of(
            new Position(38.7223, -9.1393),
            new Position(38.72231234567891, -9.13935),
            new Position(38.7251, -9.1402),
            new Position(38.7423, -9.1493),
            new Position(-1e-7, 180));

    private final SplittableRandom random;

    Choices(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T among(List<T> values) {
        return values.get(below(values.size()));
    }

    NodeId node() {
        return among(NODES);
    }

    Position position() {
        return among(POSITIONS);
    }

    /** Whole hours, beside which the real time that a sequence takes is nothing. Some outlast a day's retention. */
    Duration hours() {
        return Duration.ofHours(among(List.of(1, 1, 2, 3, 5, 23, 30)));
    }

    Instant time() {
        return (oneIn(4) ? FUTURE : PAST).plusMillis(below(6));
    }
}
