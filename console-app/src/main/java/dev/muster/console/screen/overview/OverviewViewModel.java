package dev.muster.console.screen.overview;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.screen.HealthLinks;
import dev.muster.console.text.Formats;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.History;
import dev.muster.core.ops.HistoryQuery;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Tone;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The deployment's health, totals and recent events. */
final class OverviewViewModel {
    private static final Duration EVENTS_POLL_INTERVAL = ofSeconds(3);
    private static final int MAX_RECENT_EVENTS = 20;
    private static final Duration SPARKLINE_SPAN = ofMinutes(15);
    private static final List<Figure> STORED = List.of(Figure.CONNECTIONS, Figure.HEARTBEATS, Figure.PUSHES);

    private final SharedFeeds sharedFeeds;
    private final Feed<Health> health;
    private final Feed<History> stored;
    private final Feed<Events> events;

    OverviewViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        health = new Feed<>(sharedFeeds.loop());
        health.setQuery(() -> sharedFeeds.inspector().monitoring().health());
        stored = new Feed<>(sharedFeeds.loop(), ofSeconds(10));
        stored.setQuery(() -> sharedFeeds
                .inspector()
                .monitoring()
                .history(TimeRange.last(SPARKLINE_SPAN, sharedFeeds.now()), HistoryQuery.of(STORED, null)));
        events = new Feed<>(sharedFeeds.loop(), EVENTS_POLL_INTERVAL);
        events.setQuery(() -> sharedFeeds.inspector().events(TimeRange.last(ofDays(1), sharedFeeds.now())));
    }

    List<Feed<?>> feeds() {
        return List.of(health, stored, events);
    }

    /** Green only for a judgement that was read just now, and in which every check passed. */
    Status health() {
        Optional<Health> judged = health.state().get().fresh();
        Optional<String> unread = sharedFeeds
                .deployment()
                .state()
                .get()
                .problem()
                .or(sharedFeeds.fleet().state().get()::problem);
        if (unread.isPresent()) {
            return new Status(
                    Tone.ERROR,
                    judged.filter(known -> known.level() == Health.Severity.CRITICAL)
                            .map(known -> known.text()
                                    + " The nodes' reports cannot be read either, so the totals are not current.")
                            .orElse("The deployment cannot be read, and the console keeps trying. " + unread.get()));
        }
        return judged.map(known -> new Status(
                        known.level() == Health.Severity.OK ? Tone.GOOD : HealthLinks.tone(known.level()),
                        known.text()))
                .or(() -> health.state()
                        .get()
                        .problem()
                        .map(why -> new Status(Tone.WARNING, "Health is not known just now. " + why)))
                .orElse(new Status(Tone.BUSY, "Reading the deployment…"));
    }

    List<Health.Finding> findings() {
        return health.state().get().fresh().map(Health::findings).orElse(List.of());
    }

    String whyNoFindings() {
        return health.state().get().fresh().isPresent()
                ? "None. What users feel, the nodes, their queues and settings, and the stores were all checked just now."
                : "Not known until the deployment can be read.";
    }

    /** An incident that is open, or has only just ended. An open one is stored every few seconds. */
    Optional<Event> incident() {
        Instant lately = sharedFeeds.now().minusSeconds(30);
        return recent().stream()
                .filter(event ->
                        event.kind() == Event.Kind.INCIDENT && event.end().isAfter(lately))
                .findFirst();
    }

    /** A node that takes new clients: the preferred one for as long as it does. Empty if none does, or none has been read. */
    Optional<NodeView> nodeForClients(URI preferred) {
        return sharedFeeds.fleet().value().stream()
                .flatMap(fleet -> fleet.nodes().stream())
                .filter(node -> node.state() == NodeView.Life.LIVE && node.socket() != null)
                .min(Comparator.comparing(node -> !preferred.toString().equals(node.socket())));
    }

    /** Empty while the nodes' reports cannot be read. */
    Optional<Boolean> sendsEvents() {
        return sharedFeeds.load().map(load -> load.totals().eventsWaiting() != null);
    }

    List<Event> recent() {
        return events.value().stream()
                .flatMap(all -> all.events().stream())
                .limit(MAX_RECENT_EVENTS)
                .toList();
    }

    String whyNoEvents() {
        return events.state().get().problem().orElse(events.value().isPresent() ? "None in the last day." : "Reading…");
    }

    String total(Function<FleetView.Totals, Number> figure, Function<Number, String> format) {
        return sharedFeeds
                .load()
                .map(FleetView.Load::totals)
                .map(figure)
                .map(format)
                .orElse(Formats.UNKNOWN);
    }

    /**
     * Formats a count of accounts. A large fleet estimates these from samples, and the count is then marked as
     * approximate.
     */
    String accounts(Function<FleetView.Totals, Number> figure) {
        return (sharedFeeds.load().filter(load -> load.totals().estimated()).isPresent() ? "≈ " : "")
                + total(figure, Formats::count);
    }

    /** The title of a count of accounts, with how far an estimate may be off. */
    String withMargin(String title) {
        return title
                + sharedFeeds
                        .load()
                        .map(load -> load.totals().margin())
                        .map(margin -> " (± " + Formats.count(margin) + ")")
                        .orElse("");
    }

    List<FeedHistory.Point> history(Function<FleetView.Totals, Number> figure) {
        return sharedFeeds.loadHistory(load -> figure.apply(load.totals()));
    }

    /** The stored steps, and then what has been seen since the last of them. */
    List<FeedHistory.Point> history(Figure kept, Function<FleetView.Totals, Number> figure) {
        List<FeedHistory.Point> points = new ArrayList<>();
        Instant end = Instant.MIN;
        for (History.Point step : stored.value().stream()
                .flatMap(history -> history.lines().stream())
                .filter(line -> line.figure() == kept)
                .flatMap(line -> line.points().stream())
                .filter(point -> !sharedFeeds.range().isSimulated(point.at()))
                .toList()) {
            if (!points.isEmpty() && step.at().isAfter(end)) {
                points.add(new FeedHistory.Point(end, Double.NaN));
            }
            end = step.at().plus(stored.value().orElseThrow().step());
            points.add(new FeedHistory.Point(end, step.value()));
        }
        Instant lastStored = end;
        history(figure).stream().filter(point -> point.at().isAfter(lastStored)).forEach(points::add);
        return points;
    }
}
