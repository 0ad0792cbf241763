package dev.muster.core.riders;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import java.util.OptionalDouble;

/**
 * How far the last search in each area had to go. A round of a search asks every lane, so it pays to begin with about the right
 * radius. It is only a guess: a wrong one costs another round. Thread-safe.
 */
public final class SearchRadii {
    private static final int MAX_AREAS = 50_000;

    /** With this much to spare, a search for ten finds them all at once about nine times in ten. */
    private static final double SPARE = 1.25;

    /** Each search moves the estimate by this share, since one alone is noisy. */
    private static final double WEIGHT = 0.3;

    /** For each hexagon, the radius that holds one rider. */
    private final Cache<Long, Double> byArea =
            Caffeine.newBuilder().maximumSize(MAX_AREAS).executor(Runnable::run).build();

    static long areaOf(Position from) {
        return Hexes.cell(from, RiderLane.COUNTED_AT);
    }

    OptionalDouble guess(long area, int riders) {
        Double forOne = byArea.getIfPresent(area);
        return forOne == null ? OptionalDouble.empty() : OptionalDouble.of(SPARE * forOne * Math.sqrt(riders));
    }

    void learn(long area, int riders, double meters) {
        byArea.asMap().merge(area, meters / Math.sqrt(riders), (before, latest) -> before + WEIGHT * (latest - before));
    }

    void forget(long area) {
        byArea.invalidate(area);
    }
}
