package dev.muster.console.screen.map;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.HeatFrame;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.TimeRange;
import dev.muster.maps.Bounds;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** The map's history over the shared range, and the moment of it that is showing, if any. */
final class ReplayViewModel {
    private static final Duration SHORTEST_POLL = ofSeconds(5);

    /** The length of the geohashes by which a large cell's crowd is placed. */
    private static final int FOCUS_PRECISION = 5;

    record Count(String geohash, Bounds bounds, long users) {}

    /** One recorded frame, with its cells by the length of their geohashes, fullest first. */
    record Moment(Instant at, Map<Integer, List<Count>> cells, boolean partial) {
        /** A partial frame has whole counts only for the cells that the nodes report. */
        boolean isWholeAt(int precision) {
            return !partial || precision <= FOCUS_PRECISION;
        }

        List<Count> at(int precision) {
            return cells.getOrDefault(precision, List.of());
        }

        long busiestIn(Bounds area, int precision) {
            return at(precision).stream()
                    .filter(count -> count.bounds().intersects(area))
                    .findFirst()
                    .map(Count::users)
                    .orElse(0L);
        }
    }

    private final SharedFeeds sharedFeeds;
    private final Feed<NavigableMap<Instant, Moment>> feed;
    private final ReadOnlyObjectWrapper<Optional<Moment>> shown = new ReadOnlyObjectWrapper<>(Optional.empty());

    ReplayViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        feed = new Feed<>(sharedFeeds.loop());
        sharedFeeds.range().choice().addListener((choice, before, latest) -> ask());
        ask();
    }

    Feed<NavigableMap<Instant, Moment>> feed() {
        return feed;
    }

    TimeRange range() {
        return sharedFeeds.range().resolve();
    }

    NavigableMap<Instant, Moment> moments() {
        return feed.value().orElse(Collections.emptyNavigableMap());
    }

    /** Empty while the map is live. */
    ReadOnlyObjectProperty<Optional<Moment>> shown() {
        return shown.getReadOnlyProperty();
    }

    void showLive() {
        shown.set(Optional.empty());
    }

    void showNearest(Instant time) {
        moments().values().stream()
                .min(Comparator.comparing(
                        moment -> Duration.between(moment.at(), time).abs()))
                .ifPresent(moment -> shown.set(Optional.of(moment)));
    }

    /** Shows the next moment, or the present after the last one. */
    void stepForward() {
        shown.set(shown.get().map(now -> moments().higherEntry(now.at())).map(Map.Entry::getValue));
    }

    void stepBack() {
        Optional.ofNullable(moments().lowerEntry(shown.get().map(Moment::at).orElse(Instant.MAX)))
                .ifPresent(before -> shown.set(Optional.of(before.getValue())));
    }

    /** Says when a moment was. The legend has this too, so that an exported picture cannot pass for the present. */
    String describe(Moment moment) {
        return (sharedFeeds.range().isSimulated(moment.at()) ? "Simulated: " : "") + Formats.dateAndTime(moment.at());
    }

    /** Returns, in order of time, the users in each moment's fullest cell in a view. Unknown ones are left out. */
    Map<Instant, Long> busiestIn(MapArea view) {
        int precision = precisionFor(view);
        Map<Instant, Long> busiest = new TreeMap<>();
        moments().values().stream()
                .filter(moment -> moment.isWholeAt(precision))
                .forEach(moment -> busiest.put(moment.at(), moment.busiestIn(view.bounds(), precision)));
        return busiest;
    }

    /** Returns the shown moment's cells for a view. */
    Optional<UserHeatmap> heatmap(MapArea view) {
        Bounds around = view.widened(1);
        return shown.get().map(moment -> {
            boolean whole = moment.isWholeAt(precisionFor(view));
            int precision = whole ? precisionFor(view) : FOCUS_PRECISION;
            Map<String, String> fullestParts = new HashMap<>();
            if (precision < FOCUS_PRECISION) {
                moment.at(FOCUS_PRECISION)
                        .forEach(part ->
                                fullestParts.putIfAbsent(part.geohash().substring(0, precision), part.geohash()));
            }
            List<UserHeatmap.MapCell> cells = moment.at(precision).stream()
                    .filter(count -> count.bounds().intersects(around))
                    .map(count -> UserHeatmap.MapCell.of(count.geohash(), CellLoad.of(count.users()))
                            .focusedOn(fullestParts.getOrDefault(count.geohash(), count.geohash())))
                    .toList();
            return new UserHeatmap(
                    precision,
                    cells,
                    false,
                    (whole ? "Only the busiest are kept." : "Finer ones could not be read then.") + "\n"
                            + describe(moment));
        });
    }

    /** One size of cell for the whole range, so that its moments can be compared. */
    private int precisionFor(MapArea view) {
        int finest = moments().values().stream()
                .flatMap(moment -> moment.cells().keySet().stream())
                .max(Comparator.naturalOrder())
                .orElse(HeatQueries.FINEST);
        return Math.min(view.precision(), finest);
    }

    private void ask() {
        // A range gains a frame only once in each of its steps, but a read that fails is tried again soon.
        Duration step = Collections.max(List.of(SHORTEST_POLL, range().length().dividedBy(HeatQueries.MAX_FRAMES)));
        feed.setQuery(() -> sharedFeeds
                .inspector()
                .heat()
                .history(range())
                .thenApplyAsync(ReplayViewModel::index)
                .whenCompleteAsync(
                        (read, failure) -> feed.setInterval(failure == null ? step : SHORTEST_POLL),
                        sharedFeeds.loop()));
        showLive();
    }

    private static NavigableMap<Instant, Moment> index(HeatQueries.Frames read) {
        Map<String, Bounds> bounds = new HashMap<>();
        NavigableMap<Instant, Moment> moments = new TreeMap<>();
        for (HeatFrame frame : read.frames()) {
            Map<Integer, List<Count>> cells = frame.cells().entrySet().stream()
                    .map(cell -> new Count(
                            cell.getKey(), bounds.computeIfAbsent(cell.getKey(), UserHeatmap::bounds), cell.getValue()))
                    .sorted(Comparator.comparingLong(count -> -count.users()))
                    .collect(Collectors.groupingBy(count -> count.geohash().length()));
            if (!cells.isEmpty()) {
                moments.put(frame.at(), new Moment(frame.at(), cells, frame.partial()));
            }
        }
        return moments;
    }
}
