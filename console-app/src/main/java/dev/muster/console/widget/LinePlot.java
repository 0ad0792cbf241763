package dev.muster.console.widget;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.FeedHistory;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.LineTo;
import javafx.scene.shape.MoveTo;
import javafx.scene.shape.Path;
import javafx.scene.shape.PathElement;
import javafx.scene.shape.Rectangle;
import javafx.scene.shape.VLineTo;

/**
 * Draws lines over time, with no labels and a vertical scale that starts at zero. An unknown value leaves a gap in its
 * line.
 */
final class LinePlot extends Pane {
    /** A sparkline covers at least this long, and grows as history builds up. */
    private static final Duration MIN_SPAN = ofSeconds(20);

    private static final double MIN_MARK_PIXELS = 2;
    private static final double THIN_MARK_PIXELS = 6;
    private static final double THIN_MARK_OPACITY = 0.4;

    /** A long incident lies behind the very lines that explain it. */
    private static final double WIDE_MARK_OPACITY = 0.11;

    private static final double LONE_POINT_PIXELS = 2;

    private final Rectangle clip = new Rectangle();
    private List<List<FeedHistory.Point>> lines = List.of();
    private List<TimeChart.Mark> marks = List.of();
    private TimeRange range = TimeRange.last(MIN_SPAN, Instant.EPOCH);
    private double top = 1;

    LinePlot() {
        Widgets.growing(this);
        setClip(clip);
    }

    /** Returns the range from the line's first point to its last. */
    private static TimeRange rangeOf(List<FeedHistory.Point> line) {
        Instant end = line.isEmpty() ? Instant.EPOCH : line.get(line.size() - 1).at();
        Duration span = line.isEmpty() ? MIN_SPAN : Duration.between(line.get(0).at(), end);
        return TimeRange.last(Collections.max(List.of(MIN_SPAN, span)), end);
    }

    static double highest(List<List<FeedHistory.Point>> lines) {
        return lines.stream()
                .flatMap(List::stream)
                .mapToDouble(FeedHistory.Point::value)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
    }

    /** Shows one line, scaled to fill the plot. */
    void show(List<FeedHistory.Point> line) {
        show(List.of(line), List.of(), rangeOf(line), Math.max(1, 1.1 * highest(List.of(line))));
    }

    void show(List<List<FeedHistory.Point>> latest, List<TimeChart.Mark> latestMarks, TimeRange shown, double highest) {
        lines = latest;
        marks = latestMarks;
        range = shown;
        top = highest;
        getChildren().clear();
        for (TimeChart.Mark mark : marks) {
            Region band = Css.styled(new Region(), Css.MARK);
            mark.tone().applyTo(band);
            getChildren().add(band);
        }
        for (int i = 0; i < lines.size(); i++) {
            getChildren()
                    .addAll(
                            Css.styled(new Path(), Css.AREA, Css.series(i)),
                            Css.styled(new Path(), Css.LINE, Css.series(i)));
        }
        getChildren().forEach(path -> path.setManaged(false));
        requestLayout();
    }

    void setTop(double highest) {
        top = highest;
    }

    double x(Instant time) {
        return getWidth()
                * Duration.between(range.from(), time).toMillis()
                / range.length().toMillis();
    }

    double y(double value) {
        return getHeight() * (1 - value / top);
    }

    /** Returns the time at this many pixels from the left, kept within the range. */
    Instant timeAt(double x) {
        double share = Math.max(0, Math.min(1, x / Math.max(1, getWidth())));
        return range.from().plusMillis(Math.round(share * range.length().toMillis()));
    }

    @Override
    protected void layoutChildren() {
        // A line at zero or at the top is drawn across the edge.
        clip.setY(-1);
        clip.setWidth(getWidth());
        clip.setHeight(getHeight() + 2);
        for (int i = 0; i < marks.size(); i++) {
            double left = Math.max(
                    -1, Math.min(getWidth() - MIN_MARK_PIXELS, x(marks.get(i).from())));
            double right = Math.min(getWidth() + 1, x(marks.get(i).to()));
            getChildren().get(i).setOpacity(right - left > THIN_MARK_PIXELS ? WIDE_MARK_OPACITY : THIN_MARK_OPACITY);
            getChildren()
                    .get(i)
                    .resizeRelocate(
                            Math.rint(left), 0, Math.max(MIN_MARK_PIXELS, Math.rint(right - left)), getHeight());
        }
        for (int i = 0; i < lines.size(); i++) {
            List<PathElement> area = new ArrayList<>();
            List<PathElement> line = new ArrayList<>();
            for (List<FeedHistory.Point> run : splitAtGaps(lines.get(i))) {
                List<LineTo> steps = run.stream()
                        .map(point -> new LineTo(x(point.at()), y(point.value())))
                        .toList();
                line.add(new MoveTo(
                        steps.get(0).getX() - (steps.size() == 1 ? LONE_POINT_PIXELS : 0),
                        steps.get(0).getY()));
                line.addAll(steps);
                area.add(new MoveTo(steps.get(0).getX(), getHeight()));
                area.addAll(steps);
                area.add(new VLineTo(getHeight()));
            }
            ((Path) getChildren().get(marks.size() + 2 * i)).getElements().setAll(lines.size() == 1 ? area : List.of());
            ((Path) getChildren().get(marks.size() + 2 * i + 1)).getElements().setAll(line);
        }
    }

    static List<List<FeedHistory.Point>> splitAtGaps(List<FeedHistory.Point> points) {
        List<List<FeedHistory.Point>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        for (FeedHistory.Point point : points) {
            if (Double.isNaN(point.value())) {
                runs.add(new ArrayList<>());
            } else {
                runs.get(runs.size() - 1).add(point);
            }
        }
        runs.removeIf(List::isEmpty);
        return runs;
    }
}
