package dev.muster.console.live;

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
public final class Trail<T> {
    public static final Duration SPAN = ofMinutes(2);

    /** One figure at one time; NaN if it was not known. */
    public record Point(Instant at, double value) {}

    private record Entry<T>(Instant at, Optional<T> value) {}

    private final Deque<Entry<T>> entries = new ArrayDeque<>();

    /** {@code kept} cuts each answer down to what charts need. */
    public Trail(Feed<T> feed, Clock clock, UnaryOperator<T> kept) {
        feed.reading().addListener((reading, before, latest) -> {
            Instant now = clock.now();
            entries.add(new Entry<>(now, latest.fresh().map(kept)));
            while (entries.getFirst().at().isBefore(now.minus(SPAN))) {
                entries.remove();
            }
        });
    }

    /** Oldest first. The figure is empty where an answer does not have it. */
    public List<Point> of(Function<T, Optional<? extends Number>> figure) {
        return entries.stream()
                .map(entry -> new Point(
                        entry.at(),
                        entry.value().flatMap(figure).map(Number::doubleValue).orElse(Double.NaN)))
                .toList();
    }
}
