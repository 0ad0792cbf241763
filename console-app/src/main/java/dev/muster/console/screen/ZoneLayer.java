package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.ZoneQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapZone;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Polls the zones around a map's view, with the riders in each, and says what it could not read or count. */
public final class ZoneLayer {
    private static final Duration POLL_INTERVAL = ofSeconds(4);
    private static final double MARGIN = 0.15;

    /** A map's label is cut at 40 letters, and the count must be among them. */
    private static final int MAX_NAME_LETTERS = 24;

    /** {@code riders} and {@code busy} are null if the view has too many riders to count. */
    public record Zone(
            ZoneName name, @Nullable Long riders, @Nullable Long busy, MapZone shape) {}

    /** The zones around the view. {@code omitted} more are there too, and the deployment has {@code total}. */
    public record Answer(List<Zone> zones, int omitted, int total) {}

    private final ZoneQueries queries;
    private final Feed<Answer> feed;
    private Bounds inView = Bounds.INHABITED;
    private @Nullable Bounds asked;

    /** Stays on the map while the next area is being read. */
    private @Nullable Answer latest;

    public ZoneLayer(SharedFeeds sharedFeeds) {
        queries = sharedFeeds.inspector().zones();
        feed = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    public Feed<Answer> feed() {
        return feed;
    }

    /** Polls for another area if the view has left the last one, or has become much smaller than it. */
    public void update(MapArea view) {
        inView = view.widened(0);
        if (view.pixelsPerDegree() > 0
                && (asked == null
                        || !asked.contains(inView)
                        || !view.widened(3 * MARGIN).contains(asked))) {
            Bounds area = view.widened(MARGIN);
            asked = area;
            feed.setQuery(() -> read(area));
        }
        if (!(feed.state().get() instanceof FeedState.Loading)) {
            latest = feed.value().orElse(null);
        }
    }

    /** Stops polling until {@link #update} is next called. */
    public void stop() {
        if (asked != null) {
            asked = null;
            feed.clear();
        }
    }

    /** Returns the zones in view, those with the most riders first. */
    public List<Zone> zones() {
        return Stream.ofNullable(latest)
                .flatMap(answer -> answer.zones().stream())
                .filter(zone -> zone.shape().bounds().intersects(inView))
                .toList();
    }

    public List<MapZone> shapes(Optional<ZoneName> chosen) {
        return zones().stream()
                .map(zone ->
                        chosen.equals(Optional.of(zone.name())) ? zone.shape().chosen() : zone.shape())
                .toList();
    }

    /** Whether the deployment is known to have a zone, anywhere. */
    public boolean hasAny() {
        return latest != null && latest.total() > 0;
    }

    /**
     * Finds where a zone is. Empty if it is not among those that a map of the whole world gets. That map's outlines are
     * coarse, so it looks again from closer.
     */
    public CompletableFuture<Optional<Bounds>> locate(ZoneName name) {
        return locate(name, new Bounds(-90, -180, 90, 180))
                .thenCompose(rough -> rough.map(box -> locate(name, new MapArea(box, 0).widened(MARGIN)))
                        .orElseGet(() -> completedFuture(rough)));
    }

    private CompletableFuture<Optional<Bounds>> locate(ZoneName name, Bounds within) {
        return read(within)
                .thenApply(answer -> answer.zones().stream()
                        .filter(zone -> zone.name().equals(name))
                        .map(zone -> zone.shape().bounds())
                        .findFirst());
    }

    /** Returns a legend's note, with a line added if the zones that are drawn are old, uncounted or not all. */
    public String legendNote(String ofTheHeat) {
        return Stream.concat(Stream.of(ofTheHeat), shortfall().stream())
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    public String whyNone() {
        if (latest == null) {
            return feed.state().get().problem().orElse("Reading…");
        }
        return latest.total() == 0
                ? "There are no zones yet. Open a GeoJSON file with Overlay…, and save it as zones."
                : "No zone is in view. Zoom out to find the " + Formats.count(latest.total(), "zone") + " elsewhere.";
    }

    private Optional<String> shortfall() {
        if (latest == null || zones().isEmpty()) {
            return Optional.empty();
        } else if (feed.state().get() instanceof FeedState.Stale<Answer> stale) {
            return Optional.of("The zones' counts are stale: " + Formats.duration(stale.age()) + " old.");
        } else if (latest.zones().stream().anyMatch(zone -> zone.riders() == null)) {
            return Optional.of("Too many riders to count by zone. Zoom in.");
        }
        return Optional.of(latest.omitted())
                .filter(more -> more > 0)
                .map(more -> "Zoom in for " + Formats.count(more, "more zone") + ".");
    }

    private CompletableFuture<Answer> read(Bounds area) {
        return queries.inView(MapArea.box(area)).thenApplyAsync(ZoneLayer::answer);
    }

    private static Answer answer(ZoneQueries.InView read) {
        List<Zone> zones = read.zones().stream()
                .sorted(Comparator.comparingLong(zone -> -requireNonNullElse(zone.riders(), 0L)))
                .flatMap(zone -> MapZone.of(
                        label(zone),
                        zone.polygons().stream().map(ZoneLayer::rings).toList())
                        .map(shape -> new Zone(zone.zone(), zone.riders(), zone.busy(), shape))
                        .stream())
                .toList();
        return new Answer(zones, read.omitted(), read.total());
    }

    static String label(ZoneQueries.OnMap zone) {
        String name = zone.zone().value();
        if (name.codePointCount(0, name.length()) > MAX_NAME_LETTERS) {
            name = name.substring(0, name.offsetByCodePoints(0, MAX_NAME_LETTERS - 1)) + "…";
        }
        return name + " · " + (zone.riders() == null ? "not counted" : Formats.count(zone.riders(), "rider"));
    }

    private static List<List<Bounds>> rings(ZoneQueries.Polygon polygon) {
        return polygon.rings().stream()
                .map(ring -> ring.stream().map(RiderHexagons::point).toList())
                .toList();
    }
}
