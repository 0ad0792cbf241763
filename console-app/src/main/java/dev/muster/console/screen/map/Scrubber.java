package dev.muster.console.screen.map;

import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.shape.ClosePath;
import javafx.scene.shape.HLineTo;
import javafx.scene.shape.MoveTo;
import javafx.scene.shape.Path;
import javafx.scene.shape.PathElement;
import javafx.scene.shape.VLineTo;

/** A bar for each recorded moment, and a handle on the one that is showing. Drag it, or use the arrow keys. */
final class Scrubber extends Region {
    private static final double HEIGHT = 24;
    private static final double HANDLE_PIXELS = 3;

    private final ReplayViewModel model;
    private final Runnable onTouched;
    private final Path bars = Css.styled(new Path(), Css.REPLAY_BARS);
    private final Region handle = Css.styled(new Region(), Css.REPLAY_HANDLE);
    private Map<Instant, Long> values = Map.of();

    Scrubber(ReplayViewModel model, Runnable onTouched) {
        this.model = model;
        this.onTouched = onTouched;
        Css.styled(this, Css.SCRUBBER);
        bars.setManaged(false);
        getChildren().addAll(bars, handle);
        setMinSize(0, HEIGHT);
        setPrefSize(0, HEIGHT);
        setFocusTraversable(true);
        setAccessibleText("The map's history");
        setOnMousePressed(this::scrubTo);
        setOnMouseDragged(this::scrubTo);
        setOnKeyPressed(this::onKeyPressed);
    }

    /** The values must be in order of time. */
    void show(Map<Instant, Long> latest) {
        values = latest;
        requestLayout();
    }

    @Override
    protected void layoutChildren() {
        TimeRange range = model.range();
        double highest =
                values.values().stream().mapToLong(Long::longValue).max().orElse(0);
        double width = barWidth(range);
        List<PathElement> outline = new ArrayList<>();
        values.forEach((at, value) -> {
            double right = Math.rint(Math.max(width, x(at, range)));
            // A moment with nobody in view keeps a stub, to tell it from one that was not recorded.
            double top = Math.rint((HEIGHT - 2) * (1 - value / Math.max(1, highest)));
            outline.addAll(List.of(
                    new MoveTo(right, HEIGHT),
                    new VLineTo(top),
                    new HLineTo(right - width),
                    new VLineTo(HEIGHT),
                    new ClosePath()));
        });
        bars.getElements().setAll(outline);
        double at = model.shown()
                .get()
                .map(moment -> x(moment.at(), range) - width / 2)
                .orElse(getWidth());
        handle.resizeRelocate(Math.rint(Math.max(0, at - HANDLE_PIXELS / 2)), -2, HANDLE_PIXELS, HEIGHT + 4);
    }

    /** As wide as the usual step between two moments, less a gap. */
    private double barWidth(TimeRange range) {
        List<Instant> times = List.copyOf(values.keySet());
        List<Double> steps = new ArrayList<>();
        for (int i = 1; i < times.size(); i++) {
            steps.add(x(times.get(i), range) - x(times.get(i - 1), range));
        }
        steps.sort(null);
        double step = steps.isEmpty() ? getWidth() / HeatQueries.MAX_FRAMES : steps.get(steps.size() / 2);
        return Math.max(1, Math.floor(Math.min(step, HEIGHT)) - 1);
    }

    private double x(Instant time, TimeRange range) {
        double share = (double) Duration.between(range.from(), time).toMillis()
                / range.length().toMillis();
        return getWidth() * Math.max(0, Math.min(1, share));
    }

    private void scrubTo(MouseEvent event) {
        requestFocus();
        onTouched.run();
        TimeRange range = model.range();
        model.showNearest(range.from().plusMillis(Math.round(range.length().toMillis() * event.getX() / getWidth())));
    }

    private void onKeyPressed(KeyEvent event) {
        switch (event.getCode()) {
            case LEFT -> model.stepBack();
            case RIGHT -> model.stepForward();
            case HOME -> model.showNearest(model.range().from());
            case END -> model.showLive();
            default -> {
                return;
            }
        }
        onTouched.run();
        event.consume();
    }
}
