package dev.muster.console.screen.leases;

import static java.time.Duration.ofMillis;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.Histogram;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.LeaseStats;
import dev.muster.core.text.Durations;
import dev.muster.styles.Css;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/**
 * A histogram of the time that leases have left. Healthy leases are in the right half, because a heartbeat renews each
 * when half of it has passed.
 */
final class TimeLeftChart extends VBox {
    private final Histogram bars = Widgets.withId("time-left", new Histogram());
    private final Label caption = Widgets.withId("tallest", Widgets.text("", Css.CAPTION));
    private Optional<LeaseStats> stats = Optional.empty();
    private String whyNone = "";

    TimeLeftChart() {
        super(Css.SPACING / 2);
        Css.styled(this, Css.PANEL);
        getChildren().addAll(Widgets.hbox(Widgets.unshrinkable(Widgets.text("Time left", Css.STRONG)), caption), bars);
        Widgets.runNowAndOnChange(this::showCaption, bars.picked());
    }

    void show(Optional<LeaseStats> latest, String ifNone) {
        stats = latest;
        whyNone = ifNone;
        bars.show(stats.map(LeaseStats::timeLeft).orElse(List.of()), this::timeAt);
        showCaption();
    }

    private void showCaption() {
        caption.setText(
                stats.map(known -> caption(known.timeLeft(), bars.picked().get()))
                        .orElse(whyNone));
    }

    private String caption(List<Long> counts, int bar) {
        if (bar < 0 || bar >= counts.size()) {
            return Formats.count(counts.stream().mapToLong(Long::longValue).sum(), "lease") + "; the tallest bar is "
                    + Formats.count(Collections.max(counts));
        }
        return Formats.count(counts.get(bar), "lease") + " with " + timeAt((double) bar / counts.size()) + " to "
                + timeAt((bar + 1.0) / counts.size()) + " left";
    }

    private String timeAt(double share) {
        return stats.map(known ->
                        Durations.seconds(ofMillis(Math.round(known.lease().toMillis() * share))))
                .orElse("");
    }
}
