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

/** The recent answers of a feed, from which any figure can be charted. A failed read is a gap, never a zero. */
public final class FeedHistory<T> {
    private static final Duration SPAN = ofMinutes(2);

    /** One figure at one time; NaN if it was not known. */
    public record Point(Instant at, double value) {}

    private record Snapshot<T>(Instant at, Optional<T> value) {}

    private final Deque<Snapshot<T>> snapshots = new ArrayDeque<>();

    /** {@code kept} cuts each answer down to what charts need. */
    FeedHistory(Feed<T> feed, Clock clock, UnaryOperator<T> trim) {
        feed.state().addListener((state, before, latest) -> {
            Instant now = clock.now();
            snapshots.add(new Snapshot<>(now, latest.fresh().map(trim)));
            while (snapshots.getFirst().at().isBefore(now.minus(SPAN))) {
                snapshots.remove();
            }
        });
    }

    /** Oldest first. The figure is empty where an answer does not have it. */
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
