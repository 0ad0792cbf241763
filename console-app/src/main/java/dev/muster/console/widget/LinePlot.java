package dev.muster.console.widget;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.FeedHistory;
import dev.muster.styles.Css;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.LineTo;
import javafx.scene.shape.MoveTo;
import javafx.scene.shape.Path;
import javafx.scene.shape.PathElement;
import javafx.scene.shape.VLineTo;

/**
 * Draws lines over time, with no labels and a vertical scale that starts at zero. An unknown value leaves a gap in its
 * line.
 */
final class LinePlot extends Pane {
    /** The time axis covers at least this long, and grows as history builds up. */
    private static final Duration MIN_SPAN = ofSeconds(20);

    private static final double MIN_MARK_PIXELS = 3;

    private List<List<FeedHistory.Point>> lines = List.of();
    private List<TimeChart.Mark> marks = List.of();

    LinePlot() {
        Widgets.growing(this);
    }

    void show(List<List<FeedHistory.Point>> latest, List<TimeChart.Mark> latestMarks) {
        lines = latest;
        marks = latestMarks;
        getChildren().clear();
        for (int i = 0; i < lines.size(); i++) {
            getChildren()
                    .addAll(
                            Css.styled(new Path(), Css.AREA, Css.series(i)),
                            Css.styled(new Path(), Css.LINE, Css.series(i)));
        }
        for (TimeChart.Mark mark : marks) {
            Region band = Css.styled(new Region(), Css.MARK);
            mark.tone().applyTo(band);
            getChildren().add(band);
        }
        getChildren().forEach(path -> path.setManaged(false));
        requestLayout();
    }

    /** Returns the top of the scale: the smallest round number that no point exceeds. */
    double ceiling() {
        double most = Math.max(
                1,
                points().mapToDouble(FeedHistory.Point::value)
                        .filter(Double::isFinite)
                        .max()
                        .orElse(0));
        double power = Math.pow(10, Math.floor(Math.log10(most)));
        return DoubleStream.of(1, 2, 3, 4, 6, 8, 10)
                .map(step -> step * power)
                .filter(round -> round >= most)
                .findFirst()
                .orElse(most);
    }

    Duration span() {
        Instant first = points().map(FeedHistory.Point::at)
                .min(Comparator.naturalOrder())
                .orElse(end());
        return Collections.max(List.of(MIN_SPAN, Duration.between(first, end())));
    }

    Instant end() {
        return points().map(FeedHistory.Point::at)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    @Override
    protected void layoutChildren() {
        double top = ceiling();
        double pixelsPerMilli = getWidth() / span().toMillis();
        Instant end = end();
        ToDoubleFunction<Instant> x =
                time -> Math.max(0, getWidth() - Duration.between(time, end).toMillis() * pixelsPerMilli);
        for (int i = 0; i < marks.size(); i++) {
            double left = x.applyAsDouble(marks.get(i).from());
            getChildren()
                    .get(2 * lines.size() + i)
                    .resizeRelocate(
                            left,
                            0,
                            Math.max(
                                    MIN_MARK_PIXELS,
                                    x.applyAsDouble(marks.get(i).to()) - left),
                            getHeight());
        }
        for (int i = 0; i < lines.size(); i++) {
            List<PathElement> area = new ArrayList<>();
            List<PathElement> line = new ArrayList<>();
            for (List<FeedHistory.Point> run : splitAtGaps(lines.get(i))) {
                List<LineTo> steps = run.stream()
                        .map(point -> new LineTo(x.applyAsDouble(point.at()), getHeight() * (1 - point.value() / top)))
                        .toList();
                line.add(new MoveTo(steps.get(0).getX(), steps.get(0).getY()));
                line.addAll(steps);
                area.add(new MoveTo(steps.get(0).getX(), getHeight()));
                area.addAll(steps);
                area.add(new VLineTo(getHeight()));
            }
            ((Path) getChildren().get(2 * i)).getElements().setAll(lines.size() == 1 ? area : List.of());
            ((Path) getChildren().get(2 * i + 1)).getElements().setAll(line);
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

    private Stream<FeedHistory.Point> points() {
        return lines.stream().flatMap(List::stream);
    }
}
