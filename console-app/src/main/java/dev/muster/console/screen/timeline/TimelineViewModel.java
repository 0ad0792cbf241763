package dev.muster.console.screen.timeline;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.live.Trail;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Trend;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** What happened in a range of time, and the harm around one event. */
final class TimelineViewModel {
    private static final Duration EVERY = ofSeconds(3);
    /** Leases that an event hurt run out, and their users come back, within about this long of its end. */
    private static final Duration AFTERMATH = ofMinutes(2);

    private record Past(TimeRange range, Events events, Rates rates) {}

    private final Live live;
    private final Feed<Past> past;
    private final Feed<Rates> aftermath;
    private Optional<Event> chosen = Optional.empty();

    TimelineViewModel(Live live) {
        this.live = live;
        past = new Feed<>(live.loop(), EVERY);
        aftermath = new Feed<>(live.loop(), EVERY);
    }

    List<Feed<?>> feeds() {
        return List.of(past, aftermath);
    }

    /** The range is asked for at each reading, so that one that ends now moves on. */
    void follow(Supplier<TimeRange> wanted) {
        past.follow(() -> {
            TimeRange range = wanted.get();
            return live.inspector()
                    .events(range)
                    .thenCombine(live.inspector().rates(range), (events, rates) -> new Past(range, events, rates));
        });
    }

    /** With no selection, it is the latest event that may have done harm. */
    Optional<Event> choose(Optional<Event> selected) {
        Optional<Event> latest = selected.or(() ->
                events().stream().filter(event -> event.kind().isHarmful()).findFirst());
        if (!latest.equals(chosen)) {
            chosen = latest;
            latest.ifPresent(event -> aftermath.follow(() ->
                    live.inspector().rates(new TimeRange(event.at(), event.end().plus(AFTERMATH)))));
        }
        return latest;
    }

    static TimeRange around(Event event) {
        return new TimeRange(event.at().minus(AFTERMATH), event.end().plus(AFTERMATH));
    }

    List<Event> events() {
        return past.value().map(known -> known.events().events()).orElse(List.of());
    }

    String whyNoEvents() {
        return past.reading()
                .get()
                .problem()
                .orElse(past.value().isPresent() ? "Nothing happened in this range. Choose a longer one." : "Reading…");
    }

    Status story() {
        if (chosen.isEmpty()) {
            return past.value().isPresent()
                    ? new Status(Tone.GOOD, "No failover, outage or death of a node in this range.")
                    : freshness();
        }
        Event event = chosen.get();
        String what = Words.of(event.kind()) + " at " + Words.dateAndTime(event.at())
                + (event.length() == null ? "" : ", for " + Words.delay(event.length())) + ": " + event.text();
        Optional<Rates> rates =
                aftermath.value().filter(known -> !known.points().isEmpty());
        String harm = " Up to " + Words.span(AFTERMATH) + " after: " + total(rates, Rates.Sample::failedHeartbeats)
                + " failed heartbeats, " + total(rates, Rates.Sample::flaps) + " flaps.";
        return new Status(Status.of(event.kind()).tone(), what + (event.kind().isHarmful() ? harm : ""));
    }

    List<Trend.Series> load() {
        return List.of(series("Heartbeats", Rates.Sample::heartbeats), series("Pushes", Rates.Sample::pushes));
    }

    List<Trend.Series> harm() {
        Optional<Rates> rates =
                past.value().map(Past::rates).filter(known -> !known.points().isEmpty());
        return List.of(
                series(
                        "Failed heartbeats " + total(rates, Rates.Sample::failedHeartbeats),
                        Rates.Sample::failedHeartbeats),
                series("Flaps " + total(rates, Rates.Sample::flaps), Rates.Sample::flaps),
                series("Leases run out " + total(rates, Rates.Sample::expired), Rates.Sample::expired));
    }

    String step() {
        return past.value()
                .map(known -> "in each " + Words.span(known.rates().step()))
                .orElse("");
    }

    List<Trend.Mark> marks() {
        return events().stream()
                .filter(event ->
                        event.kind().isHarmful() || chosen.filter(event::equals).isPresent())
                .map(event -> new Trend.Mark(
                        event.at(), event.end(), Status.of(event.kind()).tone()))
                .toList();
    }

    String range() {
        return past.value()
                .map(known -> Words.dateAndTime(known.range().from()) + " to "
                        + Words.dateAndTime(known.range().to()))
                .orElse("");
    }

    Status freshness() {
        return Status.of(past.reading().get(), any -> Optional.empty());
    }

    /** A step in which no node wrote is a gap. The line is followed by one up to the end of the range, where an event may be. */
    private Trend.Series series(String name, ToDoubleFunction<Rates.Sample> figure) {
        List<Trail.Point> points = new ArrayList<>();
        past.value().ifPresent(known -> {
            Instant expected = Instant.MAX;
            for (Rates.Sample point : known.rates().points()) {
                if (point.at().isAfter(expected)) {
                    points.add(new Trail.Point(expected, Double.NaN));
                }
                expected = point.at().plus(known.rates().step());
                points.add(new Trail.Point(point.at(), figure.applyAsDouble(point)));
                points.add(new Trail.Point(expected, figure.applyAsDouble(point)));
            }
            points.add(new Trail.Point(Collections.min(List.of(known.range().to(), live.now())), Double.NaN));
        });
        return new Trend.Series(name, points);
    }

    private static String total(Optional<Rates> rates, ToLongFunction<Rates.Sample> count) {
        return Words.count(
                rates.map(known -> known.points().stream().mapToLong(count).sum())
                        .orElse(null));
    }
}
