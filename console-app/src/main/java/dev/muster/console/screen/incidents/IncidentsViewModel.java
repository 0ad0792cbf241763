package dev.muster.console.screen.incidents;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.RangeChoice;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.HealthLinks;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The incidents of the last 30 days, and what happened around the one that is shown. */
final class IncidentsViewModel {
    private static final Duration KEPT = Incident.KEPT;
    private static final Duration POLL_INTERVAL = ofSeconds(2);

    /** How much of the time before and after an incident belongs on its page. */
    private static final Duration MARGIN = ofMinutes(5);

    /** What to draw, and how to split it. */
    record Chart(FigureGroup figures, Figure.@Nullable Split by) {
        static final Chart PUSH_DELAY = new Chart(FigureGroup.PUSH_DELAY, null);

        Chart(Figure figure, Figure.Split by) {
            this(FigureGroup.of(figure), by);
        }
    }

    private final SharedFeeds sharedFeeds;
    private final Feed<Incident.Listing> listing;
    private final Feed<Events> around;

    IncidentsViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        listing = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        listing.setQuery(() -> sharedFeeds.inspector().monitoring().incidents(TimeRange.last(KEPT, sharedFeeds.now())));
        around = new Feed<>(sharedFeeds.loop(), ofSeconds(5));
    }

    List<Feed<?>> feeds() {
        return List.of(listing, around);
    }

    List<Incident> incidents() {
        return listing.value().map(Incident.Listing::incidents).orElse(List.of());
    }

    /** The one that somebody on call would want first: an open one that users feel, or else the latest. */
    Optional<Incident> mostPressing() {
        return incidents().stream()
                .min(Comparator.comparing((Incident incident) -> !incident.isOpen())
                        .thenComparing(Incident::isRisk));
    }

    Optional<Incident> find(String id) {
        return incidents().stream().filter(incident -> incident.id().equals(id)).findFirst();
    }

    /** Reads the events around an incident, and has every chart show that time. */
    void open(Incident incident) {
        Instant from = incident.start().minus(MARGIN);
        around.setQuery(() -> sharedFeeds
                .inspector()
                .events(new TimeRange(from, incident.start().plus(MARGIN))));
        Duration sinceFrom = Duration.between(from, sharedFeeds.now());
        Duration whole =
                Collections.min(List.of(RangeChoice.LONGEST, incident.length().plus(MARGIN.multipliedBy(2))));
        sharedFeeds
                .range()
                .choose(
                        incident.isOpen() || sinceFrom.compareTo(whole) < 0
                                ? new RangeChoice.Last(Collections.min(
                                        List.of(RangeChoice.LONGEST, ofMinutes(sinceFrom.toMinutes() + 1))))
                                : new RangeChoice.Between(from, from.plus(whole)));
    }

    /** Oldest first. */
    List<Event> eventsAround(Incident incident) {
        return around.value().stream()
                .flatMap(all -> all.events().stream())
                .filter(event -> !event.subject().equals(incident.id()))
                .sorted(Comparator.comparing(Event::at))
                .toList();
    }

    String whyNoEvents() {
        return around.state()
                .get()
                .problem()
                .orElse(
                        around.value().isPresent()
                                ? "Nothing was recorded within " + Formats.duration(MARGIN) + " of its start."
                                : "Reading…");
    }

    String whyNoIncidents() {
        return listing.state()
                .get()
                .problem()
                .orElse(
                        listing.value().isPresent()
                                ? "No incident was recorded in the last " + Formats.duration(KEPT)
                                        + ". One opens by itself when a finding of health lasts."
                                : "Reading…");
    }

    Status freshness() {
        return Status.of(listing.state().get(), any -> Optional.empty());
    }

    static Tone tone(Incident incident) {
        return incident.isOpen() ? HealthLinks.tone(incident.level()) : Tone.NEUTRAL;
    }

    static List<DetailList.Detail> details(Incident incident) {
        String lasted = Formats.duration(incident.length())
                + (incident.isOpen() ? " so far, as of " : ", until ")
                + Formats.time(incident.lastSeen());
        return Stream.of(
                        new DetailList.Detail("Began", Formats.dateAndTime(incident.start())),
                        new DetailList.Detail("Lasted", lasted),
                        new DetailList.Detail(
                                "Worst", Formats.label(incident.level()) + ", at " + Formats.time(incident.peakAt())),
                        new DetailList.Detail("Nodes", String.join(", ", incident.places(Health.Finding::nodes))),
                        new DetailList.Detail("Shards", String.join(", ", incident.places(Health.Finding::shards))),
                        new DetailList.Detail("Clients", String.join(", ", incident.places(Health.Finding::clients))))
                .filter(detail -> !detail.value().isEmpty())
                .toList();
    }

    /** Two charts that show its findings, made up with the connections and the push delay. */
    static List<Chart> charts(Incident incident) {
        Stream<Chart> ofFindings = Stream.of(FindingKind.Group.SYMPTOM, FindingKind.Group.CAUSE, FindingKind.Group.RISK)
                .flatMap(group -> incident.findings().stream()
                        .filter(finding -> finding.kind().group() == group)
                        .limit(1))
                .map(IncidentsViewModel::chart);
        return Stream.concat(ofFindings, Stream.of(new Chart(Figure.CONNECTIONS, Figure.Split.NODE), Chart.PUSH_DELAY))
                .distinct()
                .limit(2)
                .toList();
    }

    private static Chart chart(Health.Finding finding) {
        if (finding.kind() == FindingKind.LATE_PUSHES) {
            return Chart.PUSH_DELAY;
        }
        Figure figure = switch (finding.kind()) {
            case FLAPPING -> Figure.FLAPS;
            case HELLOS_REFUSED -> Figure.REFUSED_HELLOS;
            case HEARTBEATS_FAILED -> Figure.FAILED_HEARTBEATS;

            case LOOP_STALLED -> Figure.LOOP_LAG;
            case USER_FLOODING -> Figure.RATE_LIMITED;
            case SHARD_SLOW, SHARD_DOWN, STORE_UNREACHABLE, STORE_RESTORED -> Figure.SHARD_LATENCY;
            case SHARD_FULL, MEMORY_HIGH, EVICTION -> Figure.SHARD_MEMORY;
            default -> Figure.CONNECTIONS;
        };
        return new Chart(figure, finding.clients().isEmpty() ? figure.splits().get(0) : Figure.Split.CLIENT);
    }
}
