package dev.muster.console.screen;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.TimeChart;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.History;
import dev.muster.core.ops.HistoryQuery;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored history of some figures in a range or, failing that, what this console has seen of them. */
final class HistoryViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(5);

    /** A longer range has coarse steps, and is dearer to read. */
    private static final Duration LONG_RANGE = ofHours(2);

    private static final Duration LONG_POLL_INTERVAL = ofSeconds(30);

    /** A step is written once it is over, and read a little later, so a line is not broken until this many are missing. */
    private static final int STEPS_TO_ARRIVE = 4;

    private final SharedFeeds sharedFeeds;
    private final ChosenRange range;
    private final Feed<History> stored;
    private FigureGroup group;
    private Figure.@Nullable Split by;

    HistoryViewModel(SharedFeeds sharedFeeds, ChosenRange range, FigureGroup first) {
        this.sharedFeeds = sharedFeeds;
        this.range = range;
        group = first;
        stored = new Feed<>(sharedFeeds.loop());
        range.choice().addListener((choice, before, latest) -> ask());
        ask();
    }

    Feed<History> feed() {
        return stored;
    }

    void choose(FigureGroup figures, Figure.@Nullable Split split) {
        if (!figures.equals(group) || split != by) {
            group = figures;
            by = split;
            ask();
        }
    }

    List<TimeChart.Series> lines() {
        if (hasStored()) {
            History history = stored.value().orElseThrow();
            return history.lines().stream()
                    .map(line -> new TimeChart.Series(
                            name(line.figure(), line.name()),
                            withGaps(line, history.step(), range.resolve().to())))
                    .toList();
        }
        return stored.state().get() instanceof FeedState.Loading ? List.of() : seen();
    }

    /** Says what a point stands for, or why the lines are not the stored ones. */
    Status note() {
        FeedState<History> state = stored.state().get();
        if (hasStored()) {
            History history = stored.value().orElseThrow();
            if (state.fresh().isEmpty()) {
                return Status.of(state, any -> Optional.empty());
            }
            return Boolean.TRUE.equals(history.truncated())
                    ? new Status(Tone.WARNING, "Partial: the oldest part of this range is left out")
                    : new Status(Tone.NEUTRAL, meaning(Formats.duration(history.step())));
        } else if (state instanceof FeedState.Loading || seen().isEmpty()) {
            return new Status(Tone.NEUTRAL, "");
        } else if (by == Figure.Split.NODE && sharedFeeds.isBrief()) {
            return new Status(Tone.NEUTRAL, "Only the slowest nodes, as this console saw them");
        } else if (hasNoDurableStore()) {
            return new Status(Tone.NEUTRAL, "No durable store: only what this console has seen");
        }
        return state.problem()
                .map(why -> new Status(Tone.WARNING, "Only what this console has seen. " + why))
                .orElse(new Status(Tone.NEUTRAL, "None stored yet: what this console has seen"));
    }

    String whyEmpty() {
        FeedState<History> state = stored.state().get();
        if (hasNoDurableStore()) {
            return "This history is in the durable store. Attach with that too, or by a node's URL.";
        }
        return state.fresh().isPresent()
                ? "Nothing was measured in this range."
                : Status.of(state, any -> Optional.empty()).text();
    }

    /** Returns the node or shard that a line of this name is of, if it is of one. */
    String subjectOf(String lineName) {
        return group.figures(by).stream()
                .map(figure -> figure.title() + ", ")
                .filter(prefix -> group.figures(by).size() > 1 && lineName.startsWith(prefix))
                .map(prefix -> lineName.substring(prefix.length()))
                .findFirst()
                .orElse(lineName);
    }

    /** A step with no point becomes a gap, and so does the end of a line that has stopped. */
    static List<FeedHistory.Point> withGaps(History.Line line, Duration step, Instant end) {
        List<FeedHistory.Point> points = new ArrayList<>();
        Instant next = Instant.MAX;
        for (History.Point point : line.points()) {
            if (point.at().isAfter(next)) {
                points.add(new FeedHistory.Point(next, Double.NaN));
            }
            points.add(new FeedHistory.Point(point.at(), point.value()));
            next = point.at().plus(step);
        }
        if (next.isBefore(end.minus(step.multipliedBy(STEPS_TO_ARRIVE - 1)))) {
            points.add(new FeedHistory.Point(next, Double.NaN));
        }
        return points;
    }

    private String meaning(String step) {
        return switch (group.figures().get(0).unit()) {
            case COUNT, BYTES -> "Every " + step;
            case PER_SECOND -> "The mean of each " + step;
            case PER_STEP -> "In each " + step + ". The legend has the totals";
            case MILLISECONDS ->
                "The worst of each " + step
                        + (group.figures().contains(Figure.PRESENCE_DELAY) ? ", beyond the debounce" : "");
        };
    }

    private List<TimeChart.Series> seen() {
        return group.figures(by).stream()
                .flatMap(figure -> new SeenFigures(sharedFeeds)
                        .lines(figure, by).entrySet().stream()
                                .map(line -> new TimeChart.Series(name(figure, line.getKey()), line.getValue())))
                .toList();
    }

    private String name(Figure figure, String subject) {
        if (subject.isEmpty()) {
            return figure.title();
        }
        return group.figures(by).size() > 1 ? figure.title() + ", " + subject : subject;
    }

    private boolean hasStored() {
        return stored.value().stream()
                .flatMap(history -> history.lines().stream())
                .anyMatch(line -> !line.points().isEmpty());
    }

    private boolean hasNoDurableStore() {
        return sharedFeeds
                .deployment()
                .value()
                .filter(view -> view.durableStore() == null)
                .isPresent();
    }

    private void ask() {
        HistoryQuery query = HistoryQuery.of(group.figures(by), by);
        stored.setInterval(range.resolve().length().compareTo(LONG_RANGE) > 0 ? LONG_POLL_INTERVAL : POLL_INTERVAL);
        stored.setQuery(() -> sharedFeeds.inspector().monitoring().history(range.resolve(), query));
    }
}
