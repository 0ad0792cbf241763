package dev.muster.console.widget;

import static java.time.Duration.ofMinutes;

import dev.muster.console.data.FeedHistory;
import dev.muster.console.text.ChartUnit;
import dev.muster.console.text.Formats;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import java.time.Instant;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Text;

/** A {@link LinePlot} with a grid, and with labelled ticks to its left and below it. */
final class ChartAxes extends Pane {
    private static final double LEFT = 52;
    private static final double TOP = 8;
    private static final double BOTTOM = 18;
    private static final double VALUE_TICK_PIXELS = 22;
    private static final double TIME_TICK_PIXELS = 72;
    private static final int MAX_VALUE_STEPS = 5;

    private final LinePlot plot;
    private final Pane grid = new Pane();
    private final Label empty = Widgets.paragraph("", Css.EMPTY);
    private final Region overlay;
    private TimeRange range = TimeRange.last(ofMinutes(1), Instant.EPOCH);
    private ChartUnit unit = ChartUnit.COUNT;
    private double highest;
    private boolean hasValues;

    /** What the ticks were last made for. Making them asks for another layout, which must find nothing to do. */
    private List<Object> madeFor = List.of();

    /** {@code overlay} lies exactly over the plot. */
    ChartAxes(LinePlot plot, Region overlay) {
        this.plot = plot;
        this.overlay = overlay;
        empty.setAlignment(Pos.CENTER);
        empty.setMinHeight(0);
        grid.setMouseTransparent(true);
        getChildren().addAll(grid, plot, empty, overlay);
        getChildren().forEach(child -> child.setManaged(false));
        Widgets.growing(this);
    }

    void show(
            List<List<FeedHistory.Point>> lines,
            List<TimeChart.Mark> marks,
            TimeRange shown,
            ChartUnit valuesIn,
            String ifNone) {
        range = shown;
        unit = valuesIn;
        highest = LinePlot.highest(lines);
        hasValues = lines.stream().flatMap(List::stream).anyMatch(point -> !Double.isNaN(point.value()));
        empty.setText(hasValues ? "" : ifNone);
        plot.show(lines, marks, shown, 1);
        requestLayout();
    }

    @Override
    protected void layoutChildren() {
        double width = Math.max(1, getWidth() - LEFT);
        double height = Math.max(1, getHeight() - TOP - BOTTOM);
        Stream.of(plot, empty, overlay).forEach(part -> part.resizeRelocate(LEFT, TOP, width, height));
        List<Double> values =
                Ticks.values(highest, unit, Math.max(1, Math.min(MAX_VALUE_STEPS, (int) (height / VALUE_TICK_PIXELS))));
        plot.setTop(values.get(values.size() - 1));
        List<Object> wanted = List.of(width, height, values, range, unit, hasValues, Formats.zone());
        if (!wanted.equals(madeFor)) {
            madeFor = wanted;
            makeTicks(hasValues ? values : List.of(0.0), width, height);
        }
    }

    private void makeTicks(List<Double> values, double width, double height) {
        grid.getChildren().clear();
        for (double value : values) {
            double y = Math.rint(TOP + plot.y(value));
            rule(LEFT, y, width, 1);
            if (hasValues) {
                label(unit.tick(value), Css.VALUE_TICK, text -> LEFT - 6 - text, y + 4);
            }
        }
        double baseline = TOP + height + BOTTOM - 3;
        label(Formats.zoneName(range.to()), Css.ZONE, text -> Math.max(0, LEFT - 14 - text), baseline);
        for (Ticks.TimeTick tick : Ticks.times(range, Math.max(2, (int) (width / TIME_TICK_PIXELS)))) {
            double x = Math.rint(LEFT + plot.x(tick.at()));
            rule(x, TOP, 1, height + 4);
            label(
                    tick.label(),
                    Css.TIME_TICK,
                    text -> Math.max(LEFT - 8, Math.min(getWidth() + 8 - text, x - text / 2)),
                    baseline);
        }
    }

    private void rule(double x, double y, double width, double height) {
        Rectangle rule = Css.styled(new Rectangle(x, y, width, height), Css.GRID);
        rule.setManaged(false);
        grid.getChildren().add(rule);
        rule.applyCss();
    }

    /** {@code left} is given the text's width. */
    private void label(String content, String role, DoubleUnaryOperator left, double baseline) {
        Text text = Css.styled(new Text(content), Css.TICK, role);
        text.setManaged(false);
        grid.getChildren().add(text);
        text.applyCss();
        text.setX(Math.rint(left.applyAsDouble(text.getLayoutBounds().getWidth())));
        text.setY(baseline);
    }
}
