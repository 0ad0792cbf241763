package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Unavailable;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.styles.Tone;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a map the present cells for its view. Large cells come with the fleet's figures, at no further cost. Smaller ones
 * are polled for the area in view, and only while the map is close enough to show them.
 */
public final class LiveHeat {
    /** The shortest geohash that the nodes count apart from their reports. */
    private static final int POLLED_FROM = 5;

    private record Question(Bounds area, int precision) {
        /** An area far larger than the view could spend its limit of cells outside it. */
        boolean serves(MapArea view, Bounds needed) {
            return precision == view.precision()
                    && area.contains(needed)
                    && view.widened(2).contains(area);
        }
    }

    /** The polled cells, and what they lack. */
    public record Answer(UserHeatmap heatmap, Optional<String> partial) {}

    private final SharedFeeds sharedFeeds;
    private final Feed<Answer> feed;
    private @Nullable Question asked;

    /** Stays on the map while the next area is being read. */
    private @Nullable UserHeatmap lastPolled;

    public LiveHeat(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        feed = new Feed<>(sharedFeeds.loop(), ofSeconds(2));
    }

    public Feed<Answer> feed() {
        return feed;
    }

    /** Returns the finest cells of users that have been read for this view, and polls for finer ones if it needs them. */
    public UserHeatmap users(MapArea view) {
        Heatmap fleet = fleet();
        if (fleet.loads().isEmpty() || view.precision() <= fleet.finest() || view.precision() < POLLED_FROM) {
            return withRates(view);
        } else if ((asked == null || !asked.serves(view, needed(view))) && !ask(view)) {
            return withRates(view);
        }
        FeedState<Answer> state = feed.state().get();
        if (!(state instanceof FeedState.Loading)) {
            lastPolled = state.value().map(Answer::heatmap).orElse(null);
        }
        if (lastPolled != null) {
            return lastPolled;
        }
        UserHeatmap large = reported(view, Math.min(fleet.finest(), view.precision()));
        return state.problem()
                .map(why -> new UserHeatmap(large.precision(), large.cells(), true, "No finer cells: " + why))
                .orElse(large);
    }

    /** Returns cells no finer than those in which traffic is counted, and stops polling. */
    public UserHeatmap withRates(MapArea view) {
        stop();
        return reported(view, Math.min(fleet().finest(), view.precision()));
    }

    /** Returns the cells in which traffic is counted, however far out the view is. */
    public UserHeatmap finestWithRates(MapArea view) {
        return reported(view, fleet().finest());
    }

    /** Returns what is wrong with the polled cells, if anything. Without any, the map shows the larger ones. */
    public Optional<Status> shortfall() {
        FeedState<Answer> state = feed.state().get();
        if (state.value().isEmpty()) {
            return state.problem().map(why -> new Status(Tone.WARNING, "Partial: no finer cells"));
        }
        return Optional.of(Status.of(state, Answer::partial)).filter(status -> status.tone() != Tone.GOOD);
    }

    public void stop() {
        if (asked != null) {
            asked = null;
            lastPolled = null;
            feed.clear();
        }
    }

    public Optional<String> whyWithheld() {
        return sharedFeeds
                .load()
                .filter(load -> load.heatmap().withheld())
                .map(load -> "Denied: places are for the operator role.");
    }

    /** Returns the view or, if that is too large to ask about, the part of it that has users, such as one city. */
    private Bounds needed(MapArea view) {
        Bounds whole = view.widened(0);
        if (HeatQueries.isSmallEnough(MapArea.box(whole))) {
            return whole;
        }
        Heatmap fleet = fleet();
        int finest = fleet.finest();
        return fleet.loads().entrySet().stream()
                .filter(cell ->
                        cell.getKey().length() == finest && cell.getValue().users() >= Heatmap.MIN_USERS)
                .map(cell -> UserHeatmap.bounds(cell.getKey()))
                .filter(whole::intersects)
                .reduce(Bounds::union)
                .orElse(whole);
    }

    /** Returns false if the view is too large to ask about. */
    private boolean ask(MapArea view) {
        Optional<Question> question = Stream.of(view.widened(0.3), needed(view))
                .filter(area -> HeatQueries.isSmallEnough(MapArea.box(area)))
                .map(area -> new Question(area, view.precision()))
                .findFirst();
        question.ifPresent(next -> {
            asked = next;
            feed.setQuery(() -> sharedFeeds
                    .inspector()
                    .heat()
                    .cells(MapArea.box(next.area()), next.precision())
                    .thenApplyAsync(cells -> answer(cells, next.precision())));
        });
        return question.isPresent();
    }

    private static Answer answer(HeatQueries.Cells read, int precision) {
        if (read.cells().isEmpty() && read.unread() > 0) {
            throw new Unavailable("The nodes' counts for this area cannot be read.");
        }
        List<UserHeatmap.MapCell> cells = read.cells().entrySet().stream()
                .sorted(Comparator.comparingLong(cell -> -cell.getValue()))
                .map(cell -> UserHeatmap.MapCell.of(cell.getKey(), CellLoad.of(cell.getValue())))
                .toList();
        Optional<String> partial = Optional.of(
                        (read.parents() - read.unread()) + " of " + Formats.count(read.parents(), "area") + " read")
                .filter(any -> read.unread() > 0);
        String missing = read.omitted() > 0
                ? "Zoom in for " + Formats.count(read.omitted()) + " emptier ones."
                : UserHeatmap.tooSparse(read.sparse(), "around here");
        return new Answer(
                new UserHeatmap(
                        precision,
                        cells,
                        false,
                        partial.map(part -> "Partial: " + part + ".").orElse(missing)),
                partial);
    }

    private UserHeatmap reported(MapArea view, int precision) {
        Heatmap fleet = fleet();
        List<Heatmap.Cell> whole = fleet.cells(precision).stream()
                .filter(cell -> cell.geohash().length() == precision)
                .toList();
        Map<String, String> fullestParts = fullestParts(fleet, precision);
        Bounds around = view.widened(1);
        List<UserHeatmap.MapCell> cells = whole.stream()
                .map(cell -> new UserHeatmap.MapCell(cell, UserHeatmap.bounds(cell)))
                .filter(mapCell -> mapCell.focus().intersects(around))
                .limit(HeatQueries.MAX_CELLS)
                .map(mapCell -> mapCell.focusedOn(fullestParts.getOrDefault(
                        mapCell.cell().geohash(), mapCell.cell().geohash())))
                .toList();
        long sharing = sharedFeeds.load().map(load -> load.totals().sharing()).orElse(0L);
        long drawable = whole.stream().mapToLong(cell -> cell.load().users()).sum();
        return new UserHeatmap(
                precision, cells, true, fleet.withheld() ? "" : UserHeatmap.tooSparse(sharing - drawable, "in all"));
    }

    /** For each cell of a precision, the fullest of its parts that may be shown. */
    private static Map<String, String> fullestParts(Heatmap fleet, int precision) {
        Map<String, String> parts = new HashMap<>();
        fleet.loads().entrySet().stream()
                .filter(part ->
                        part.getKey().length() > precision && part.getValue().users() >= Heatmap.MIN_USERS)
                .sorted(Comparator.comparingLong(part -> -part.getValue().users()))
                .forEach(part -> parts.putIfAbsent(part.getKey().substring(0, precision), part.getKey()));
        return parts;
    }

    private Heatmap fleet() {
        return sharedFeeds.load().map(FleetView.Load::heatmap).orElse(Heatmap.WITHHELD);
    }
}
