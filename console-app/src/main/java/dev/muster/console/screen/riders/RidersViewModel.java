package dev.muster.console.screen.riders;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.text.Timestamps;
import dev.muster.maps.Bounds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Who is online, who is nearest to the chosen point, and the chosen rider's last week. */
final class RidersViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(2);
    private static final int DAYS = 7;
    private static final long SHORTEST_SCALE_SECONDS = 8 * 3600;

    record RankedRider(int rank, RiderQueries.NearRider rider) {}

    private final SharedFeeds sharedFeeds;
    private final RiderQueries queries;
    private final Feed<RiderQueries.OnlineRiders> online;
    private final Feed<RiderQueries.NearRiders> nearest;
    private final Feed<RiderQueries.Timesheet> week;
    private @Nullable Bounds point;
    private @Nullable UserId rider;

    RidersViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        queries = sharedFeeds.inspector().riders();
        online = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        nearest = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        week = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        online.setQuery(queries::online);
    }

    List<Feed<?>> feeds() {
        return List.of(online, nearest, week);
    }

    void pick(Bounds at) {
        point = at;
        nearest.setQuery(() -> queries.nearest(new Position(at.latitude(), at.longitude())));
    }

    /** Selects a rider. It queries today first to learn the date, because only the deployment knows its time zone. */
    void choose(UserId chosen) {
        rider = chosen;
        week.setQuery(() -> queries.timesheet(chosen, null, null)
                .thenCompose(today -> queries.timesheet(chosen, today.to().minusDays(DAYS - 1), today.to())));
    }

    Optional<UserId> rider() {
        return Optional.ofNullable(rider);
    }

    boolean isUnknownRider() {
        return week.value()
                .filter(sheet -> Boolean.FALSE.equals(sheet.everPinged()))
                .isPresent();
    }

    Optional<Bounds> point() {
        return Optional.ofNullable(point);
    }

    Optional<RiderQueries.OnlineRiders> online() {
        return online.value();
    }

    List<RiderQueries.OnlineRider> listed() {
        return online().map(RiderQueries.OnlineRiders::latest).orElse(List.of());
    }

    String listedNote() {
        return online().filter(now -> now.online() > now.latest().size())
                .map(now -> "the latest " + now.latest().size() + " are listed")
                .orElse("all are listed");
    }

    String whyNoneListed() {
        return online().isEmpty()
                ? online.state().get().problem().orElse("Reading…")
                : "No rider is online. One appears at their first ping: try muster replay FILE.gpx --rider ID.";
    }

    List<RankedRider> nearest() {
        List<RiderQueries.NearRider> riders =
                nearest.value().map(RiderQueries.NearRiders::riders).orElse(List.of());
        return IntStream.range(0, riders.size())
                .mapToObj(i -> new RankedRider(i + 1, riders.get(i)))
                .toList();
    }

    String whyNoneNear() {
        if (point == null) {
            return "Click the map to find the riders nearest to that point.";
        }
        return nearest.value().isEmpty()
                ? nearest.state().get().problem().orElse("Reading…")
                : "No rider is online within " + RiderQueries.NEAREST_METERS / 1000 + " km of that point.";
    }

    Duration since(Instant time) {
        return Duration.between(time, sharedFeeds.now());
    }

    List<RiderQueries.Day> days() {
        return week.value()
                .filter(sheet -> !isUnknownRider())
                .map(RiderQueries.Timesheet::days)
                .orElse(List.of());
    }

    /** Returns a day's bar length, as a fraction of an eight-hour day or of the longest day shown if that is longer. */
    double share(RiderQueries.Day day) {
        return (double) day.seconds()
                / days().stream().mapToLong(RiderQueries.Day::seconds).reduce(SHORTEST_SCALE_SECONDS, Math::max);
    }

    String weekNote() {
        if (rider == null) {
            return "Choose a rider above, or type an id.";
        } else if (isUnknownRider()) {
            return "No rider has pinged as " + rider + ". Ids are case-sensitive.";
        }
        return week.value()
                .map(sheet -> rider + ": "
                        + formatActiveTime(days().stream()
                                .mapToLong(RiderQueries.Day::seconds)
                                .sum()) + " in " + DAYS
                        + (sharedFeeds.range().simulatedUntil().isPresent() ? " simulated" : "")
                        + " days, with midnight in " + sheet.zone())
                .orElseGet(() -> week.state().get().problem().orElse("Reading…"));
    }

    CompletableFuture<RiderQueries.Timesheet> report(String from, String to) {
        return queries.report(
                from.isBlank() ? null : Timestamps.date(from, "The first day"),
                to.isBlank() ? null : Timestamps.date(to, "The last day"),
                rows -> {});
    }

    Status freshness() {
        return Status.of(
                online.state().get(),
                now -> Optional.of("riders are being restored").filter(any -> now.restoring()));
    }

    static String formatActiveTime(long seconds) {
        return String.format(Locale.ROOT, "%d h %02d min %02d s", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
}
