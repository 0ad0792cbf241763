package dev.muster.console.screen.riders;

import static java.util.Objects.requireNonNull;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.Ticks;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/**
 * A day from midnight to midnight, with a numbered bar for each shift. A shift that lapsed has a taller mark at its end.
 * Time that is still to come has no track under it.
 */
final class ShiftStrip extends Region {
    private static final double STRIP_PIXELS = 32;
    private static final double BAR_PIXELS = 20;
    private static final double AXIS_PIXELS = 20;
    private static final double TICK_PIXELS = 72;
    private static final double ZONE_PIXELS = 48;
    private static final double NUMBERED_FROM_PIXELS = 16;
    private static final double THINNEST = 2;

    private record Shown(RiderDay day, Optional<RiderDay.Period> selected, Instant now, ZoneId zone) {}

    private final Region crosshair = Css.styled(new Region(), Css.CROSSHAIR);
    private final Label readout = Widgets.text("", Css.FLOATING, Css.READOUT, Css.CAPTION);
    private @Nullable Shown shown;

    ShiftStrip(Consumer<RiderDay.Period> onPick) {
        setMinHeight(USE_PREF_SIZE);
        setPrefSize(0, STRIP_PIXELS + AXIS_PIXELS);
        setAccessibleText("The day's shifts and gaps, which the table below lists");
        readout.setManaged(false);
        readout.setMouseTransparent(true);
        crosshair.setManaged(false);
        setPointerShown(false);
        widthProperty().addListener((width, before, latest) -> draw());
        setOnMouseMoved(event -> point(event.getX()));
        setOnMouseExited(event -> setPointerShown(false));
        setOnMouseClicked(event -> periodAt(event.getX()).ifPresent(onPick));
    }

    void show(Optional<RiderDay> day, Optional<RiderDay.Period> selected, Instant now) {
        Shown latest = day.map(read -> new Shown(read, selected, now.truncatedTo(ChronoUnit.MINUTES), Formats.zone()))
                .orElse(null);
        if (!Objects.equals(latest, shown)) {
            shown = latest;
            draw();
        }
    }

    private void draw() {
        getChildren().clear();
        Shown data = shown;
        if (data == null || getWidth() <= ZONE_PIXELS) {
            return;
        }
        drawAxis(data.day().range());
        double top = (STRIP_PIXELS - BAR_PIXELS) / 2;
        place(Css.styled(new Region(), Css.TRACK), ZONE_PIXELS, top, x(data.now()) - ZONE_PIXELS, BAR_PIXELS);
        for (RiderDay.Period period : data.day().periods()) {
            if (period.kind() == RiderDay.Kind.FOLDED) {
                place(
                        Widgets.text(period.why().text(), Css.CAPTION),
                        ZONE_PIXELS + Css.SPACING,
                        top,
                        width(period),
                        BAR_PIXELS);
            } else if (period.kind() == RiderDay.Kind.GAP) {
                place(Css.styled(new Region(), Css.CROSSHAIR), x(period.from()), STRIP_PIXELS / 2, width(period), 1);
            } else {
                drawShift(period, top);
            }
        }
        data.selected()
                .filter(period -> period.kind() != RiderDay.Kind.FOLDED)
                .ifPresent(period -> place(
                        Css.styled(new Region(), Css.SELECTION), x(period.from()), 0, width(period), STRIP_PIXELS));
        getChildren().addAll(crosshair, readout);
    }

    private void drawShift(RiderDay.Period shift, double top) {
        String number = width(shift) >= NUMBERED_FROM_PIXELS ? Integer.toString(shift.number()) : "";
        place(Widgets.text(number, Css.FILL, Css.SHIFT), x(shift.from()), top, width(shift), BAR_PIXELS);
        if (shift.why().tone() == Tone.WARNING) {
            Region cap = Css.styled(new Region(), Css.FILL);
            Tone.WARNING.applyTo(cap);
            place(cap, x(shift.to()) - THINNEST, THINNEST, THINNEST + 1, STRIP_PIXELS - 2 * THINNEST);
        }
    }

    private void drawAxis(TimeRange range) {
        place(Widgets.text(Formats.zoneName(range.from()), Css.CAPTION), 0, 0, ZONE_PIXELS, STRIP_PIXELS);
        for (Ticks.TimeTick tick : Ticks.times(range, (int) Math.max(1, (getWidth() - ZONE_PIXELS) / TICK_PIXELS))) {
            double x = x(tick.at());
            place(Css.styled(new Region(), Css.TRACK), x, 0, 1, STRIP_PIXELS + Css.SPACING / 2);
            if (x + TICK_PIXELS / 4 < getWidth()) {
                Label label = Widgets.text(tick.label(), Css.CAPTION);
                label.setAlignment(Pos.BOTTOM_CENTER);
                place(label, x - TICK_PIXELS / 2, STRIP_PIXELS, TICK_PIXELS, AXIS_PIXELS);
            }
        }
    }

    private void point(double x) {
        setPointerShown(shown != null && x >= ZONE_PIXELS);
        if (readout.isVisible()) {
            crosshair.resizeRelocate(Math.rint(x), 0, 1, STRIP_PIXELS);
            readout.setText(Formats.time(time(x))
                    + periodAt(x)
                            .map(period -> " · " + period.name() + ", " + RiderText.activeTime(period.seconds()))
                            .orElse(""));
            readout.autosize();
            readout.relocate(
                    Math.max(0, Math.min(x - readout.getWidth() / 2, getWidth() - readout.getWidth())), STRIP_PIXELS);
        }
    }

    private Optional<RiderDay.Period> periodAt(double x) {
        return Stream.ofNullable(shown)
                .flatMap(data -> data.day().periods().stream())
                .filter(period -> period.kind() != RiderDay.Kind.FOLDED)
                .filter(period -> x >= x(period.from()) && x < x(period.from()) + width(period))
                .findFirst();
    }

    private void setPointerShown(boolean visible) {
        crosshair.setVisible(visible);
        readout.setVisible(visible);
    }

    private double width(RiderDay.Period period) {
        return Math.max(THINNEST, x(period.to()) - x(period.from()));
    }

    private double x(Instant time) {
        TimeRange range = requireNonNull(shown).day().range();
        double share = (double) Duration.between(range.from(), time).toSeconds()
                / range.length().toSeconds();
        return ZONE_PIXELS + Math.max(0, Math.min(1, share)) * (getWidth() - ZONE_PIXELS);
    }

    private Instant time(double x) {
        TimeRange range = requireNonNull(shown).day().range();
        return range.from()
                .plusSeconds(Math.round((x - ZONE_PIXELS)
                        / (getWidth() - ZONE_PIXELS)
                        * range.length().toSeconds()));
    }

    private void place(Region part, double x, double y, double width, double height) {
        part.setManaged(false);
        part.resizeRelocate(snapPositionX(x), snapPositionY(y), snapSizeX(width), height);
        getChildren().add(part);
    }
}
