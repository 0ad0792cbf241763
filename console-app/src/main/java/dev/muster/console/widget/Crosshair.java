package dev.muster.console.widget;

import static java.util.Comparator.comparing;

import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.Status;
import dev.muster.console.text.ChartUnit;
import dev.muster.console.text.Formats;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/**
 * Lies over a plot. It marks the moment that the pointer or the arrow keys are at, with each line's value and the events
 * there. A drag, or Shift with the arrows and then Enter, narrows the range.
 */
final class Crosshair extends Pane {
    private static final double MIN_DRAG_PIXELS = 6;
    private static final double NEAR_PIXELS = 5;
    private static final double KEY_STEPS = 60;
    private static final double READOUT_PIXELS = 300;
    private static final int MAX_EVENTS = 3;

    private final LinePlot plot;
    private final ChosenRange range;
    private final Region line = Css.styled(new Region(), Css.CROSSHAIR);
    private final Region selection = Css.styled(new Region(), Css.SELECTION);
    private final VBox readout = Css.styled(new VBox(), Css.FLOATING, Css.READOUT);
    private List<TimeChart.Series> series = List.of();
    private List<TimeChart.Mark> marks = List.of();
    private ChartUnit unit = ChartUnit.COUNT;

    /** Where this chart is pointed at, and where a selection began, in pixels. Each is NaN for nowhere. */
    private double pointer = Double.NaN;

    private double anchor = Double.NaN;

    Crosshair(LinePlot plot, ChosenRange range) {
        this.plot = plot;
        this.range = range;
        Css.styled(this, Css.PLOT).setFocusTraversable(true);
        setPickOnBounds(true);
        setAccessibleText(
                "Chart. The arrow keys read its values. With Shift they select, and Enter narrows the range.");
        getChildren().addAll(selection, line, readout);
        getChildren().forEach(child -> {
            child.setManaged(false);
            child.setMouseTransparent(true);
            child.setVisible(false);
        });
        setOnMouseMoved(event -> point(event.getX(), Double.NaN));
        setOnMouseExited(event -> point(event.isPrimaryButtonDown() ? pointer : Double.NaN, anchor));
        setOnMousePressed(event -> point(event.getX(), event.isPrimaryButtonDown() ? event.getX() : Double.NaN));
        setOnMouseDragged(event -> point(event.getX(), anchor));
        setOnMouseReleased(event -> narrow());
        setOnMouseClicked(event -> {
            if (event.getClickCount() == 2) {
                range.widen();
            }
        });
        setOnKeyPressed(this::onKey);
        focusedProperty().addListener((focused, before, latest) -> point(latest ? getWidth() : Double.NaN, Double.NaN));
        range.cursor().addListener((cursor, before, latest) -> requestLayout());
    }

    void show(List<TimeChart.Series> latest, List<TimeChart.Mark> latestMarks, ChartUnit valuesIn) {
        series = latest;
        marks = latestMarks;
        unit = valuesIn;
        if (!Double.isNaN(pointer)) {
            point(pointer, anchor);
        }
        requestLayout();
    }

    private void onKey(KeyEvent event) {
        double from = Double.isNaN(pointer) ? getWidth() : pointer;
        double start = !event.isShiftDown() ? Double.NaN : Double.isNaN(anchor) ? from : anchor;
        switch (event.getCode()) {
            case LEFT -> point(from - getWidth() / KEY_STEPS, start);
            case RIGHT -> point(from + getWidth() / KEY_STEPS, start);
            case HOME -> point(0, start);
            case END -> point(getWidth(), start);
            case ESCAPE -> point(Double.NaN, Double.NaN);
            case ENTER -> narrow();
            case BACK_SPACE -> range.widen();
            default -> {
                return;
            }
        }
        event.consume();
    }

    private void point(double x, double selectingFrom) {
        pointer = Math.max(0, Math.min(getWidth(), x));
        anchor = selectingFrom;
        Optional<Instant> at = Double.isNaN(pointer) ? Optional.empty() : Optional.of(nearestTime());
        range.cursor().set(at);
        readout.setVisible(at.isPresent());
        at.ifPresent(this::fillReadout);
        requestLayout();
    }

    private void narrow() {
        double from = Math.min(anchor, pointer);
        double to = Math.max(anchor, pointer);
        point(isHover() || isFocused() ? pointer : Double.NaN, Double.NaN);
        if (to - from >= MIN_DRAG_PIXELS) {
            range.narrow(new TimeRange(plot.timeAt(from), plot.timeAt(to)));
        }
    }

    /** Snaps to the nearest point, so that the values shown are ones that were measured. In a gap it stays put. */
    private Instant nearestTime() {
        Instant at = plot.timeAt(pointer);
        return series.stream()
                .flatMap(each -> pointNear(each, at).stream())
                .map(FeedHistory.Point::at)
                .min(comparing(time -> Duration.between(time, at).abs()))
                .orElse(at);
    }

    /** Returns the nearest point of the unbroken run that covers this time, or that ends within a few pixels of it. */
    private Optional<FeedHistory.Point> pointNear(TimeChart.Series line, Instant at) {
        double x = plot.x(at);
        return LinePlot.splitAtGaps(line.points()).stream()
                .filter(run -> plot.x(run.get(0).at()) - NEAR_PIXELS <= x
                        && x <= plot.x(run.get(run.size() - 1).at()) + NEAR_PIXELS)
                .flatMap(List::stream)
                .min(comparing(point -> Duration.between(point.at(), at).abs()));
    }

    private void fillReadout(Instant at) {
        readout.getChildren().setAll(Widgets.text(Formats.dateAndTime(at), Css.CAPTION));
        for (int i = 0; i < series.size(); i++) {
            double value =
                    pointNear(series.get(i), at).map(FeedHistory.Point::value).orElse(Double.NaN);
            readout.getChildren()
                    .add(Widgets.hbox(
                            TimeChart.key(Widgets.text(series.get(i).name(), Css.CAPTION), i),
                            Widgets.spacer(),
                            Widgets.unshrinkable(Widgets.text(unit.format(value), Css.STRONG))));
        }
        marks.stream()
                .filter(mark -> !mark.text().isEmpty()
                        && plot.x(mark.from()) - NEAR_PIXELS <= pointer
                        && pointer <= plot.x(mark.to()) + NEAR_PIXELS)
                .limit(MAX_EVENTS)
                .forEach(mark -> {
                    StatusLabel event = new StatusLabel();
                    event.show(new Status(mark.tone(), mark.text()));
                    readout.getChildren().add(event);
                });
    }

    @Override
    protected void layoutChildren() {
        double x = range.cursor().get().map(plot::x).orElse(Double.NaN);
        line.setVisible(x >= 0 && x <= getWidth());
        if (line.isVisible()) {
            line.resizeRelocate(Math.rint(x), 0, 1, getHeight());
        }
        selection.setVisible(Math.abs(pointer - anchor) > 0);
        if (selection.isVisible()) {
            selection.resizeRelocate(Math.min(anchor, pointer), 0, Math.abs(pointer - anchor), getHeight());
        }
        if (readout.isVisible()) {
            double width = Math.min(READOUT_PIXELS, readout.prefWidth(-1));
            double height = readout.prefHeight(width);
            double left = pointer > getWidth() / 2 ? pointer - width - Css.SPACING : pointer + Css.SPACING;
            // It grows upwards, because whatever follows the chart would be drawn over it.
            readout.resizeRelocate(
                    Math.rint(Math.max(0, Math.min(getWidth() - width, left))),
                    Math.min(0, getHeight() - height),
                    width,
                    height);
        }
    }
}
