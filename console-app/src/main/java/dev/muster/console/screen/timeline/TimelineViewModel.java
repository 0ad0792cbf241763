package dev.muster.console.screen.timeline;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.RangeEvents;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.archive.Event;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events in the shared range, those about one user, and the impact of the selected event. */
final class TimelineViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(3);
    /**
     * How long after an event its impact is counted. The leases that it hurt expire, and their users reconnect, within
     * about this time.
     */
    private static final Duration IMPACT_WINDOW = ofMinutes(2);

    private final SharedFeeds sharedFeeds;
    private final RangeEvents inRange;
    private final Feed<Events> ofUser;
    private final Feed<Rates> impact;
    private Optional<UserId> user = Optional.empty();
    private Optional<Event> chosen = Optional.empty();

    TimelineViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        inRange = sharedFeeds.events();
        ofUser = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        impact = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        inRange.range().choice().addListener((choice, before, latest) -> askAboutUser());
    }

    List<Feed<?>> feeds() {
        return List.of(inRange.feed(), ofUser, impact);
    }

    /** The audit log holds only a hash of each id, so the filter's text is also put to the deployment as an id. */
    void search(String text) {
        try {
            user = Optional.of(new UserId(text));
        } catch (Refusal notAnId) {
            user = Optional.empty();
        }
        askAboutUser();
    }

    boolean isAboutUser(Event event) {
        return aboutUser().contains(event);
    }

    /** Chooses the event to summarise, and returns it: the selected one, or else the latest fault or incident. */
    Optional<Event> choose(Optional<Event> selected) {
        // A fault comes before an incident, because it says which slots to sweep.
        Optional<Event> latest = selected.or(() -> harmful()
                .filter(event -> event.kind() != Event.Kind.INCIDENT)
                .findFirst()
                .or(() -> harmful().findFirst()));
        boolean same = latest.map(TimelineViewModel::key).equals(chosen.map(TimelineViewModel::key));
        chosen = latest;
        if (!same) {
            latest.filter(event -> event.kind().isHarmful())
                    .ifPresentOrElse(event -> impact.setQuery(() -> readImpact(chosen.orElse(event))), impact::clear);
        }
        return latest;
    }

    static Object key(Event event) {
        return List.of(event.at(), event.kind(), event.subject());
    }

    static TimeRange around(Event event) {
        return new TimeRange(event.at().minus(IMPACT_WINDOW), event.end().plus(IMPACT_WINDOW));
    }

    /** A user's events may be older than the most that one answer holds. */
    List<Event> events() {
        return Stream.concat(inRange.all().stream(), aboutUser().stream())
                .distinct()
                .toList();
    }

    long incidents() {
        return harmful().filter(event -> event.kind() == Event.Kind.INCIDENT).count();
    }

    String whyNoEvents() {
        return inRange.feed().value().isPresent()
                ? "Nothing happened in this range. Choose a longer one."
                : inRange.feed().state().get().problem().orElse("Reading…");
    }

    String whyNoMatch() {
        if (user.isPresent() && ofUser.value().isEmpty()) {
            return ofUser.state().get().problem().orElse("Searching…");
        }
        return "No event in this range has that text, or is about a user with that id. Choose a longer range.";
    }

    Status summary() {
        if (chosen.isEmpty()) {
            return freshness().tone() == Tone.GOOD
                    ? new Status(Tone.GOOD, "No incident, failover, outage or death of a node in this range.")
                    : freshness();
        }
        Event event = chosen.get();
        String what = Formats.label(event.kind()) + " at " + Formats.dateAndTime(event.at())
                + (event.length() == null ? "" : ", for " + lasted(event.length())) + ": " + event.text();
        if (!event.kind().isHarmful()) {
            // Green would be read as a verdict on the whole range.
            return new Status(Status.of(event).tone() == Tone.WARNING ? Tone.WARNING : Tone.NEUTRAL, what);
        }
        return new Status(
                Status.of(event).tone(),
                what + " Up to " + Formats.duration(IMPACT_WINDOW) + " after: "
                        + total(Rates.Sample::failedHeartbeats, "failed heartbeat") + ", "
                        + total(Rates.Sample::flaps, "flap") + ".");
    }

    static String lasted(@Nullable Duration length) {
        return length != null && length.toMinutes() >= 2 ? Formats.duration(length) : Formats.delay(length);
    }

    Status freshness() {
        return sharedFeeds.checked(Status.of(
                inRange.feed().state().get(),
                known -> Optional.of("the oldest part of this range is left out")
                        .filter(any -> Boolean.TRUE.equals(known.truncated()))));
    }

    private Stream<Event> harmful() {
        return inRange.all().stream().filter(event -> event.kind().isHarmful());
    }

    private List<Event> aboutUser() {
        return ofUser.value().map(Events::events).orElse(List.of());
    }

    /** A node of the first release ignores the id and gives every event, of which only an audit entry can name a user. */
    private void askAboutUser() {
        user.ifPresentOrElse(
                id -> ofUser.setQuery(() -> sharedFeeds
                        .inspector()
                        .events(inRange.range().resolve(), id)
                        .thenApply(found -> {
                            if (found.events().stream().anyMatch(event -> event.kind() != Event.Kind.AUDIT)) {
                                throw new Refusal(
                                        Refusal.Code.CONFLICT,
                                        "No row has that text, and this node is too old to search by a user's id.");
                            }
                            return found;
                        })),
                ofUser::clear);
    }

    private CompletableFuture<Rates> readImpact(Event event) {
        return sharedFeeds
                .inspector()
                .rates(new TimeRange(event.at(), event.end().plus(IMPACT_WINDOW)));
    }

    private String total(ToLongFunction<Rates.Sample> count, String noun) {
        return impact.value()
                .filter(known -> !known.points().isEmpty())
                .map(known ->
                        Formats.count(known.points().stream().mapToLong(count).sum(), noun))
                .orElse(Formats.UNKNOWN + " " + noun + "s");
    }
}
