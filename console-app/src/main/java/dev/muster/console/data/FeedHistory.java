package dev.muster.console.data;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The recent results of a feed, for charts. A failed poll is charted as a gap, never as zero. */
public final class FeedHistory<T> {
    /** Every result is kept for this long. Older ones are thinned, because a large fleet's results are large. */
    private static final Duration RECENT = ofMinutes(2);

    private static final Duration THINNED_STEP = ofSeconds(10);
    private static final Duration SPAN = ofMinutes(30);

    /** One value at one time. The value is NaN if it was not known. */
    public record Point(Instant at, double value) {}

    private record Snapshot<T>(Instant at, Optional<T> value) {}

    private final Deque<Snapshot<T>> recent = new ArrayDeque<>();
    private final Deque<Snapshot<T>> thinned = new ArrayDeque<>();

    /** {@code trim} removes what charts do not need from each result before it is stored. */
    FeedHistory(Feed<T> feed, Supplier<Instant> clock, UnaryOperator<T> trim) {
        feed.state().addListener((state, before, latest) -> {
            Instant now = clock.get();
            recent.add(new Snapshot<>(now, latest.fresh().map(trim)));
            while (recent.getFirst().at().isBefore(now.minus(RECENT))) {
                thin(recent.remove());
            }
            while (!thinned.isEmpty() && thinned.getFirst().at().isBefore(now.minus(SPAN))) {
                thinned.remove();
            }
        });
    }

    /**
     * Returns one figure over the last two minutes, oldest first. {@code figure} returns empty for a result that lacks
     * it, which makes a gap.
     */
    public List<Point> series(Function<T, Optional<? extends Number>> figure) {
        return points(recent.stream(), figure);
    }

    /** As {@link #series}, over the last half hour. */
    public List<Point> wholeSeries(Function<T, Optional<? extends Number>> figure) {
        return points(Stream.concat(thinned.stream(), recent.stream()), figure);
    }

    /** The start and the end of a gap are always kept. */
    private void thin(Snapshot<T> old) {
        Snapshot<T> last = thinned.peekLast();
        if (last == null
                || last.value().isPresent() != old.value().isPresent()
                || !old.at().isBefore(last.at().plus(THINNED_STEP))) {
            thinned.add(old);
        }
    }

    private List<Point> points(Stream<Snapshot<T>> snapshots, Function<T, Optional<? extends Number>> figure) {
        return snapshots
                .map(snapshot -> new Point(
                        snapshot.at(),
                        snapshot.value()
                                .flatMap(figure)
                                .map(Number::doubleValue)
                                .orElse(Double.NaN)))
                .toList();
    }
}
