package dev.muster.console.widget;

import dev.muster.console.text.ChartUnit;
import dev.muster.styles.Css;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.ReadOnlyIntegerWrapper;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Text;

/** Bars of equal width with a labelled scale. The pointer or the arrow keys pick a bar, and a caption gives its value. */
public final class Histogram extends Pane {
    private static final double LEFT = 36;
    private static final double TOP = 6;
    private static final double BOTTOM = 18;
    private static final int VALUE_STEPS = 3;
    private static final int EDGE_STEPS = 4;

    private final Pane bars = new Pane();
    private final Pane ticks = new Pane();
    private final ReadOnlyIntegerWrapper picked = new ReadOnlyIntegerWrapper(-1);
    private List<Long> counts = List.of();
    private List<Double> scale = List.of(0.0, 1.0);

    public Histogram() {
        Css.styled(Widgets.growing(this), Css.PLOT).setFocusTraversable(true);
        setAccessibleText("Histogram. The arrow keys read its bars.");
        getChildren().addAll(ticks, bars);
        getChildren().forEach(layer -> layer.setManaged(false));
        setOnMouseMoved(event -> pick((int) Math.floor((event.getX() - LEFT) / barWidth())));
        setOnMouseExited(event -> pick(-1));
        setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.LEFT || event.getCode() == KeyCode.RIGHT) {
                int next = picked.get() + (event.getCode() == KeyCode.LEFT ? -1 : 1);
                pick(Math.max(0, Math.min(counts.size() - 1, next)));
                event.consume();
            }
        });
        focusedProperty().addListener((focused, before, latest) -> pick(latest ? 0 : -1));
    }

    /** The index of the bar that is pointed at, or -1. */
    public ReadOnlyIntegerProperty picked() {
        return picked.getReadOnlyProperty();
    }

    /** {@code edge} names a place on the horizontal axis, which it is given as a share from 0 to 1. */
    public void show(List<Long> latest, DoubleFunction<String> edge) {
        counts = latest;
        scale = Ticks.values(
                counts.stream().mapToDouble(Long::doubleValue).max().orElse(0), ChartUnit.COUNT, VALUE_STEPS);
        bars.getChildren()
                .setAll(counts.stream()
                        .map(count -> Css.styled(new Region(), Css.FILL))
                        .toList());
        ticks.getChildren().clear();
        if (!counts.isEmpty()) {
            scale.forEach(value -> ticks.getChildren()
                    .addAll(
                            Css.styled(new Rectangle(), Css.GRID),
                            Css.styled(new Text(ChartUnit.COUNT.tick(value)), Css.TICK)));
            IntStream.rangeClosed(0, EDGE_STEPS)
                    .forEach(i -> ticks.getChildren()
                            .add(Css.styled(new Text(edge.apply((double) i / EDGE_STEPS)), Css.TICK)));
        }
        Stream.of(bars, ticks).flatMap(layer -> layer.getChildren().stream()).forEach(part -> part.setManaged(false));
        pick(picked.get());
        requestLayout();
    }

    private void pick(int bar) {
        picked.set(bar >= 0 && bar < counts.size() ? bar : -1);
        for (int i = 0; i < counts.size(); i++) {
            bars.getChildren().get(i).setOpacity(picked.get() < 0 || picked.get() == i ? 1 : 0.5);
        }
    }

    private double barWidth() {
        return (getWidth() - LEFT) / Math.max(1, counts.size());
    }

    private double y(double value) {
        return Math.rint(TOP + (getHeight() - TOP - BOTTOM) * (1 - value / scale.get(scale.size() - 1)));
    }

    @Override
    protected void layoutChildren() {
        if (counts.isEmpty()) {
            return;
        }
        for (int i = 0; i < counts.size(); i++) {
            // A bar of a few among thousands must still be seen.
            double height = counts.get(i) == 0 ? 0 : Math.max(2, y(0) - y(counts.get(i)));
            bars.getChildren()
                    .get(i)
                    .resizeRelocate(
                            Math.rint(LEFT + i * barWidth()), y(0) - height, Math.floor(barWidth()) - 2, height);
        }
        for (int i = 0; i < scale.size(); i++) {
            Rectangle rule = (Rectangle) ticks.getChildren().get(2 * i);
            rule.setWidth(getWidth() - LEFT);
            rule.setHeight(1);
            rule.relocate(LEFT, y(scale.get(i)));
            Node label = ticks.getChildren().get(2 * i + 1);
            label.relocate(LEFT - 6 - label.getLayoutBounds().getWidth(), y(scale.get(i)) - 7);
        }
        for (int i = 0; i <= EDGE_STEPS; i++) {
            Node label = ticks.getChildren().get(2 * scale.size() + i);
            double width = label.getLayoutBounds().getWidth();
            label.relocate(
                    Math.min(getWidth() - width, LEFT + (getWidth() - LEFT) * i / EDGE_STEPS - width / 2), y(0) + 4);
        }
    }
}
