package dev.muster.console.data;

import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The recent results of a feed, for charts. A failed poll is charted as a gap, never as zero. */
public final class FeedHistory<T> {
    private static final Duration SPAN = ofMinutes(2);

    /** One value at one time. The value is NaN if it was not known. */
    public record Point(Instant at, double value) {}

    private record Snapshot<T>(Instant at, Optional<T> value) {}

    private final Deque<Snapshot<T>> snapshots = new ArrayDeque<>();

    /** {@code trim} removes what charts do not need from each result before it is stored. */
    FeedHistory(Feed<T> feed, Clock clock, UnaryOperator<T> trim) {
        feed.state().addListener((state, before, latest) -> {
            Instant now = clock.now();
            snapshots.add(new Snapshot<>(now, latest.fresh().map(trim)));
            while (snapshots.getFirst().at().isBefore(now.minus(SPAN))) {
                snapshots.remove();
            }
        });
    }

    /**
     * Returns one figure over time, oldest first. {@code figure} returns empty for a result that lacks it, which makes
     * a gap.
     */
    public List<Point> series(Function<T, Optional<? extends Number>> figure) {
        return snapshots.stream()
                .map(snapshot -> new Point(
                        snapshot.at(),
                        snapshot.value()
                                .flatMap(figure)
                                .map(Number::doubleValue)
                                .orElse(Double.NaN)))
                .toList();
    }
}
