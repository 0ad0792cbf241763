package dev.muster.console.screen.timeline;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.TimeChart;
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

/** The events and rates in a range of time, and the impact of the selected event. */
final class TimelineViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(3);
    /**
     * How long after an event its impact is counted. The leases that it hurt expire, and their users reconnect, within
     * about this time.
     */
    private static final Duration IMPACT_WINDOW = ofMinutes(2);

    private record RangeData(TimeRange range, Events events, Rates rates) {}

    private final SharedFeeds sharedFeeds;
    private final Feed<RangeData> rangeData;
    private final Feed<Rates> impact;
    private Optional<Event> chosen = Optional.empty();

    TimelineViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        rangeData = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        impact = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    List<Feed<?>> feeds() {
        return List.of(rangeData, impact);
    }

    /** Sets the range to show. {@code wanted} is called for every poll, so that a range that ends now keeps moving. */
    void setRange(Supplier<TimeRange> wanted) {
        rangeData.setQuery(() -> {
            TimeRange range = wanted.get();
            return sharedFeeds
                    .inspector()
                    .events(range)
                    .thenCombine(
                            sharedFeeds.inspector().rates(range),
                            (events, rates) -> new RangeData(range, events, rates));
        });
    }

    /** Chooses the event to summarise, and returns it: the selected one, or else the latest that may have done harm. */
    Optional<Event> choose(Optional<Event> selected) {
        Optional<Event> latest = selected.or(() ->
                events().stream().filter(event -> event.kind().isHarmful()).findFirst());
        if (!latest.equals(chosen)) {
            chosen = latest;
            latest.ifPresent(event -> impact.setQuery(() -> sharedFeeds
                    .inspector()
                    .rates(new TimeRange(event.at(), event.end().plus(IMPACT_WINDOW)))));
        }
        return latest;
    }

    static TimeRange around(Event event) {
        return new TimeRange(event.at().minus(IMPACT_WINDOW), event.end().plus(IMPACT_WINDOW));
    }

    List<Event> events() {
        return rangeData.value().map(known -> known.events().events()).orElse(List.of());
    }

    String whyNoEvents() {
        return rangeData
                .state()
                .get()
                .problem()
                .orElse(
                        rangeData.value().isPresent()
                                ? "Nothing happened in this range. Choose a longer one."
                                : "Reading…");
    }

    Status summary() {
        if (chosen.isEmpty()) {
            return rangeData.value().isPresent()
                    ? new Status(Tone.GOOD, "No failover, outage or death of a node in this range.")
                    : freshness();
        }
        Event event = chosen.get();
        String what = Formats.label(event.kind()) + " at " + Formats.dateAndTime(event.at())
                + (event.length() == null ? "" : ", for " + Formats.delay(event.length())) + ": " + event.text();
        Optional<Rates> rates = impact.value().filter(known -> !known.points().isEmpty());
        String harm = " Up to " + Formats.duration(IMPACT_WINDOW) + " after: "
                + total(rates, Rates.Sample::failedHeartbeats, "failed heartbeat") + ", "
                + total(rates, Rates.Sample::flaps, "flap") + ".";
        return new Status(Status.of(event.kind()).tone(), what + (event.kind().isHarmful() ? harm : ""));
    }

    List<TimeChart.Series> load() {
        return List.of(series("Heartbeats", Rates.Sample::heartbeats), series("Pushes", Rates.Sample::pushes));
    }

    List<TimeChart.Series> harm() {
        Optional<Rates> rates = rangeData
                .value()
                .map(RangeData::rates)
                .filter(known -> !known.points().isEmpty());
        return List.of(
                series(
                        "Failed heartbeats " + total(rates, Rates.Sample::failedHeartbeats),
                        Rates.Sample::failedHeartbeats),
                series("Flaps " + total(rates, Rates.Sample::flaps), Rates.Sample::flaps),
                series("Leases run out " + total(rates, Rates.Sample::expired), Rates.Sample::expired));
    }

    String step() {
        return rangeData
                .value()
                .map(known -> "in each " + Formats.duration(known.rates().step()))
                .orElse("");
    }

    List<TimeChart.Mark> marks() {
        return events().stream()
                .filter(event ->
                        event.kind().isHarmful() || chosen.filter(event::equals).isPresent())
                .map(event -> new TimeChart.Mark(
                        event.at(), event.end(), Status.of(event.kind()).tone()))
                .toList();
    }

    String range() {
        return rangeData
                .value()
                .map(known -> Formats.dateAndTime(known.range().from()) + " to "
                        + Formats.dateAndTime(known.range().to()))
                .orElse("");
    }

    Status freshness() {
        return Status.of(
                rangeData.state().get(),
                known -> Boolean.TRUE.equals(known.events().truncated())
                                || Boolean.TRUE.equals(known.rates().truncated())
                        ? Optional.of("the oldest part of this range is left out")
                        : Optional.empty());
    }

    /**
     * Returns a stepped line, with a gap for each interval in which no node recorded anything. A final gap extends the
     * chart to the end of the range, so that events after the last sample are still drawn.
     */
    private TimeChart.Series series(String name, ToDoubleFunction<Rates.Sample> figure) {
        List<FeedHistory.Point> points = new ArrayList<>();
        rangeData.value().ifPresent(known -> {
            Instant expected = Instant.MAX;
            for (Rates.Sample point : known.rates().points()) {
                if (point.at().isAfter(expected)) {
                    points.add(new FeedHistory.Point(expected, Double.NaN));
                }
                expected = point.at().plus(known.rates().step());
                points.add(new FeedHistory.Point(point.at(), figure.applyAsDouble(point)));
                points.add(new FeedHistory.Point(expected, figure.applyAsDouble(point)));
            }
            points.add(
                    new FeedHistory.Point(Collections.min(List.of(known.range().to(), sharedFeeds.now())), Double.NaN));
        });
        return new TimeChart.Series(name, points);
    }

    private static String total(Optional<Rates> rates, ToLongFunction<Rates.Sample> count) {
        return Formats.count(sum(rates, count).orElse(null));
    }

    private static String total(Optional<Rates> rates, ToLongFunction<Rates.Sample> count, String noun) {
        return sum(rates, count).map(known -> Formats.count(known, noun)).orElse(Formats.UNKNOWN + " " + noun + "s");
    }

    private static Optional<Long> sum(Optional<Rates> rates, ToLongFunction<Rates.Sample> count) {
        return rates.map(known -> known.points().stream().mapToLong(count).sum());
    }
}
