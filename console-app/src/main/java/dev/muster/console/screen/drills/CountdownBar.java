package dev.muster.console.screen.drills;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;

/** One of the engine's waits, as a name, what happens when it ends, and a bar that empties. */
final class CountdownBar extends VBox {
    private final Label name = Widgets.unshrinkable(Widgets.text("", Css.STRONG));
    private final Label text = Widgets.text("", Css.CAPTION);
    private final Meter meter = new Meter();

    CountdownBar(String meaning) {
        super(Css.SPACING / 4);
        Tooltip.install(this, new Tooltip(meaning));
        getChildren().addAll(Widgets.hbox(name, Widgets.spacer(), text), meter);
    }

    /** {@code then} says what happens at its end, such as "runs out". */
    void show(String title, String then, ManualPhone.Countdown countdown, Instant now, Tone tone) {
        long left = Math.max(0, Duration.between(now, countdown.ends()).toMillis());
        name.setText(title);
        text.setText(then + " in " + Formats.countdown(left));
        meter.show((double) left / countdown.length().toMillis(), tone);
    }

    void showIdle(String title, String why) {
        name.setText(title);
        text.setText(why);
        meter.show(0, Tone.NEUTRAL);
    }
}
