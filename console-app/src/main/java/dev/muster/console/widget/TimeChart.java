package dev.muster.console.widget;

import static java.util.Comparator.comparing;

import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.Status;
import dev.muster.console.text.ChartUnit;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Line;
import org.jspecify.annotations.Nullable;

/** A line chart over the shared range of time, with a legend, labelled axes, marked events and a crosshair. */
public final class TimeChart extends VBox {
    private static final double MAX_NAME_PIXELS = 220;

    /** More would only paint the chart over. The gravest are kept. */
    private static final int MAX_MARKS = 100;

    /** A point whose value is NaN makes a gap. */
    public record Series(String name, List<FeedHistory.Point> points) {}

    /** A moment or a period to shade, such as an outage. The crosshair shows its text. */
    public record Mark(Instant from, Instant to, Tone tone, String text) {
        public Mark(Instant from, Instant to, Tone tone) {
            this(from, to, tone, "");
        }

        /** It is never green, which would be taken for a line. */
        public static Mark of(Event event) {
            Tone tone = Status.of(event).tone();
            return new Mark(event.at(), event.end(), tone == Tone.GOOD ? Tone.NEUTRAL : tone, event.text());
        }
    }

    private final ChosenRange range;
    private final FlowPane legend = Css.styled(new FlowPane(1.5 * Css.SPACING, 0), Css.LEGEND);
    private final ChartAxes axes;
    private final Crosshair crosshair;
    private ChartUnit unit = ChartUnit.COUNT;
    private String whyEmpty = "Nothing was recorded in this range.";
    private Optional<Consumer<String>> onOpen = Optional.empty();
    private List<String> named = List.of();

    public TimeChart(ChosenRange range) {
        this.range = range;
        LinePlot plot = new LinePlot();
        crosshair = new Crosshair(plot, range);
        axes = new ChartAxes(plot, crosshair);
        getChildren().addAll(legend, axes);
        Widgets.growing(this);
    }

    /** Like the other setters, it takes effect with the next {@link #show}. */
    public void setUnit(ChartUnit valuesIn) {
        unit = valuesIn;
    }

    public void setWhyEmpty(String why) {
        whyEmpty = why;
    }

    /** Makes the legend's names links, which pass a line's name to this. Null makes them plain again. */
    public void setOnOpen(@Nullable Consumer<String> open) {
        named = onOpen.isPresent() == (open != null) ? named : List.of();
        onOpen = Optional.ofNullable(open);
    }

    public void show(List<Series> lines) {
        show(lines, List.of());
    }

    /** Of more lines than can be told apart, it draws those that reach highest in the range, and says so. */
    public void show(List<Series> lines, List<Mark> marks) {
        TimeRange shown = range.drawn();
        List<Series> drawn =
                highest(lines.stream().map(line -> within(line, shown)).toList());
        List<Mark> marked = marks.stream()
                .filter(mark ->
                        !mark.to().isBefore(shown.from()) && !mark.from().isAfter(shown.to()))
                .sorted(comparing(Mark::tone).reversed())
                .limit(MAX_MARKS)
                .toList();
        marked = Stream.concat(simulatedPart(shown).stream(), marked.stream()).toList();
        axes.show(drawn.stream().map(Series::points).toList(), marked, shown, unit, whyEmpty);
        crosshair.show(drawn, marked, unit);
        showLegend(drawn, lines.size(), shown);
    }

    /** The first seconds of a live range are before the start too, but are not worth a mark. */
    private Optional<Mark> simulatedPart(TimeRange shown) {
        return range.simulatedUntil()
                .filter(until -> until.isAfter(shown.from().plusSeconds(60)) || until.isAfter(shown.to()))
                .map(until ->
                        new Mark(shown.from(), until, Tone.BUSY, "Simulated, with rare heartbeats and no pushes."));
    }

    /** Puts a sample of the nth line before a label. */
    static <T extends Labeled> T key(T label, int number) {
        label.setGraphic(Css.styled(new Line(0, 0, 14, 0), Css.LINE, Css.series(number)));
        return label;
    }

    /** Keeps one point on either side too, so that the line runs to the edges. */
    private static Series within(Series line, TimeRange shown) {
        List<FeedHistory.Point> points = line.points();
        int before = (int) points.stream()
                .filter(point -> point.at().isBefore(shown.from()))
                .count();
        int until = (int)
                points.stream().filter(point -> !point.at().isAfter(shown.to())).count();
        return new Series(
                line.name(),
                before == points.size() || until == 0
                        ? List.of()
                        : points.subList(Math.max(0, before - 1), Math.min(points.size(), until + 1)));
    }

    private static List<Series> highest(List<Series> lines) {
        Set<String> kept = lines.stream()
                .map(line -> Map.entry(line.name(), LinePlot.highest(List.of(line.points()))))
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(Css.SERIES)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return lines.stream().filter(line -> kept.contains(line.name())).toList();
    }

    /** The items are kept while the lines are the same, so that a refresh takes neither the focus nor a click. */
    private void showLegend(List<Series> drawn, int all, TimeRange shown) {
        List<String> names = drawn.stream().map(Series::name).toList();
        if (!names.equals(named) || legend.getChildren().size() != names.size() + 1) {
            named = names;
            legend.getChildren()
                    .setAll(IntStream.range(0, names.size())
                            .mapToObj(i -> legendItem(names.get(i), i))
                            .toList());
            legend.getChildren().add(Widgets.text("", Css.CAPTION));
        }
        for (int i = 0; i < drawn.size(); i++) {
            ((Label) ((HBox) legend.getChildren().get(i)).getChildren().get(1))
                    .setText(unit.format(
                            unit == ChartUnit.PER_STEP ? total(drawn.get(i)) : latest(drawn.get(i), shown)));
        }
        Label note = (Label) legend.getChildren().get(drawn.size());
        note.setText(Stream.concat(
                        Stream.of("the " + drawn.size() + " highest of " + all).filter(any -> all > drawn.size()),
                        simulatedPart(shown).map(part -> "blue shade: simulated").stream())
                .collect(Collectors.joining("; ")));
        Widgets.setShown(note, !note.getText().isEmpty());
    }

    private Node legendItem(String name, int number) {
        Labeled label = onOpen.isPresent()
                ? Widgets.link(name, () -> onOpen.ifPresent(open -> open.accept(name)))
                : Widgets.text(name, Css.CAPTION);
        label.setMaxWidth(MAX_NAME_PIXELS);
        return new HBox(Css.SPACING / 2, key(label, number), Widgets.text(""));
    }

    /** Returns the line's last value in the range, which is unknown if the line ends in a gap. */
    private static double latest(Series line, TimeRange shown) {
        return line.points().stream()
                .filter(point -> !point.at().isAfter(shown.to()))
                .reduce((earlier, later) -> later)
                .map(FeedHistory.Point::value)
                .orElse(Double.NaN);
    }

    private static double total(Series line) {
        return line.points().stream()
                .mapToDouble(FeedHistory.Point::value)
                .filter(Double::isFinite)
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }
}
