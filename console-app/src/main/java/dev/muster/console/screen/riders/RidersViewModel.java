package dev.muster.console.screen.riders;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.ops.ZoneQueries;
import dev.muster.maps.Bounds;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who is online and passes the filter, and who of them is nearest to the chosen point. */
final class RidersViewModel {
    static final Duration POLL_INTERVAL = ofSeconds(2);

    /** A filter's search may read every online rider. */
    private static final Duration SEARCH_INTERVAL = ofSeconds(5);

    record RankedRider(int rank, RiderQueries.NearRider rider) {}

    private final SharedFeeds sharedFeeds;
    private final RiderQueries queries;
    private final Feed<RiderQueries.OnlineRiders> online;
    private final Feed<RiderQueries.MatchingRiders> matching;
    private final Feed<RiderQueries.NearRiders> nearest;
    private final Feed<ZoneQueries.Names> zones;
    private RiderFilter filter = RiderFilter.NONE;
    private @Nullable Bounds point;

    RidersViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        queries = sharedFeeds.inspector().riders();
        online = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        matching = new Feed<>(sharedFeeds.loop(), SEARCH_INTERVAL);
        nearest = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        zones = new Feed<>(sharedFeeds.loop(), SEARCH_INTERVAL);
        online.setQuery(queries::online);
        zones.setQuery(sharedFeeds.inspector().zones()::names);
    }

    List<Feed<?>> feeds() {
        return List.of(online, matching, nearest, zones);
    }

    RiderFilter filter() {
        return filter;
    }

    void setFilter(RiderFilter latest) {
        if (latest.equals(filter)) {
            return;
        }
        filter = latest;
        if (latest.isSet()) {
            matching.setQuery(() -> latest.list(queries));
        } else {
            matching.clear();
        }
        point().ifPresent(this::pick);
    }

    void pick(Bounds at) {
        point = at;
        RiderFilter asked = filter;
        if (asked.status() == RiderStatus.BUSY) {
            nearest.clear();
        } else {
            nearest.setQuery(() -> asked.nearest(queries, new Position(at.latitude(), at.longitude())));
        }
    }

    Optional<Bounds> point() {
        return Optional.ofNullable(point);
    }

    List<String> zoneNames() {
        return zones.value().stream()
                .flatMap(names -> names.zones().stream())
                .map(ZoneName::value)
                .toList();
    }

    /** Empty if there is a zone to choose. */
    Optional<String> whyNoZones() {
        if (zones.value().isEmpty()) {
            return Optional.of(RiderText.whyUnread(zones));
        }
        return Optional.of("There are no zones yet. On the Map screen, save an overlay as zones.")
                .filter(any -> zoneNames().isEmpty());
    }

    Optional<RiderQueries.OnlineRiders> online() {
        return online.value();
    }

    List<RiderQueries.OnlineRider> listed() {
        return (filter.isSet()
                        ? matching.value().map(RiderQueries.MatchingRiders::latest)
                        : online().map(RiderQueries.OnlineRiders::latest))
                .orElse(List.of());
    }

    String listedNote() {
        if (filter.isSet()) {
            return matching.value()
                    .map(found ->
                            Formats.count(found.latest().size()) + (found.more() ? " or more" : "") + " in the filter")
                    .orElse("");
        }
        return online().map(now -> now.online() > now.latest().size()
                        ? "the latest " + now.latest().size() + " are listed"
                        : "all are listed")
                .orElse("");
    }

    String whyNoneListed() {
        if (filter.isSet()) {
            return matching.value()
                    .map(found -> found.more()
                            ? "None of the riders who were searched passes the filter. There are too many to search them all."
                            : "No online rider passes the filter. Clear it to see them all.")
                    .orElseGet(() -> RiderText.whyUnread(matching));
        }
        return online().isEmpty()
                ? RiderText.whyUnread(online)
                : "No rider is online. One appears at their first ping: try muster replay FILE.gpx --rider ID.";
    }

    List<RankedRider> nearest() {
        List<RiderQueries.NearRider> riders = nearest.value()
                .filter(any -> isFilterUnderstood())
                .map(RiderQueries.NearRiders::riders)
                .orElse(List.of());
        return IntStream.range(0, riders.size())
                .mapToObj(i -> new RankedRider(i + 1, riders.get(i)))
                .toList();
    }

    String whyNoneNear() {
        if (filter.status() == RiderStatus.BUSY) {
            return "Dispatch never offers a busy rider. Choose another status.";
        } else if (point == null) {
            return "Click the map to find the free riders nearest to that point.";
        } else if (!isFilterUnderstood()) {
            return RiderText.whyUnread(matching);
        }
        return nearest.value().isEmpty()
                ? RiderText.whyUnread(nearest)
                : "No free rider" + (filter.isSet() ? " who passes the filter" : "") + " is within "
                        + RiderQueries.NEAREST_METERS / 1000 + " km of that point.";
    }

    Duration since(Instant time) {
        return Duration.between(time, sharedFeeds.now());
    }

    /** Null if no position is known, or if the node is too old to say when it was measured. */
    @Nullable
    Duration positionAge(@Nullable Instant positionAt) {
        return positionAt == null ? null : since(positionAt);
    }

    /** {@code ofNearest} is whether the nearest riders are what is shown. */
    Status freshness(boolean ofNearest) {
        Status all = Status.of(
                online.state().get(),
                now -> Optional.of("riders are being restored").filter(any -> now.restoring()));
        Stream<Feed<?>> shown = Stream.concat(
                Stream.of(matching).filter(any -> filter.isSet()),
                Stream.of(nearest).filter(any -> ofNearest));
        return shown.filter(feed ->
                        all.tone() == Tone.GOOD && feed.state().get().problem().isPresent())
                .map(feed -> Status.of(feed.state().get(), any -> Optional.empty()))
                .findFirst()
                .orElse(all);
    }

    /** A node of the first release would ignore the filter in a nearest search, but it cannot list by one. */
    private boolean isFilterUnderstood() {
        return !filter.isSet() || matching.value().isPresent();
    }
}
