package dev.muster.console.screen.leases;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.LeaseStats;
import dev.muster.styles.Css;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/**
 * A histogram of the time that leases have left. Healthy leases are in the right half, because a heartbeat renews each
 * when half of it has passed.
 */
final class TimeLeftChart extends VBox {
    private final Pane bars = Widgets.growing(new Pane() {
        @Override
        protected void layoutChildren() {
            double step = getWidth() / Math.max(1, counts.size());
            long most =
                    Math.max(1, counts.stream().mapToLong(Long::longValue).max().orElse(0));
            for (int i = 0; i < counts.size(); i++) {
                double height = Math.max(2, Math.rint(getHeight() * counts.get(i) / most));
                getChildren()
                        .get(i)
                        .resizeRelocate(Math.rint(i * step), getHeight() - height, Math.floor(step) - 2, height);
            }
        }
    });

    private final Label tallest = Widgets.withId("tallest", Widgets.text("", Css.CAPTION));
    private final Label middleLabel = Widgets.text("", Css.CAPTION);
    private final Label endLabel = Widgets.text("", Css.CAPTION);
    private List<Long> counts = List.of();

    TimeLeftChart() {
        super(Css.SPACING / 2);
        Css.styled(this, Css.PANEL);
        getChildren()
                .addAll(
                        Widgets.hbox(Widgets.unshrinkable(Widgets.text("Time left", Css.STRONG)), tallest),
                        bars,
                        new HBox(
                                Widgets.text("0 s", Css.CAPTION),
                                Widgets.spacer(),
                                middleLabel,
                                Widgets.spacer(),
                                endLabel));
    }

    void show(Optional<LeaseStats> stats, String ifNone) {
        counts = stats.map(LeaseStats::timeLeft).orElse(List.of());
        bars.getChildren()
                .setAll(counts.stream()
                        .map(count -> Css.styled(new Region(), count == 0 ? Css.TRACK : Css.FILL))
                        .toList());
        tallest.setText(stats.map(known ->
                        Formats.count(counts.stream().mapToLong(Long::longValue).sum(), "lease")
                                + "; the tallest bar is " + Formats.count(Collections.max(counts)))
                .orElse(ifNone));
        middleLabel.setText(
                stats.map(known -> Formats.delay(known.lease().dividedBy(2))).orElse(""));
        endLabel.setText(stats.map(known -> Formats.delay(known.lease())).orElse(""));
    }
}
