package dev.muster.console.screen.leases;

import dev.muster.console.live.Words;
import dev.muster.console.widget.Parts;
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

/** How many leases have how much time left. Healthy ones gather in the right half, since a heartbeat comes at half time. */
final class TimeLeftChart extends VBox {
    private final Pane bars = Parts.growing(new Pane() {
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

    private final Label tallest = Parts.named("tallest", Parts.text("", Css.CAPTION));
    private final Label half = Parts.text("", Css.CAPTION);
    private final Label whole = Parts.text("", Css.CAPTION);
    private List<Long> counts = List.of();

    TimeLeftChart() {
        super(Css.STEP / 2);
        Css.styled(this, Css.PANEL);
        getChildren()
                .addAll(
                        Parts.line(Parts.whole(Parts.text("Time left", Css.STRONG)), tallest),
                        bars,
                        new HBox(Parts.text("0 s", Css.CAPTION), Parts.gap(), half, Parts.gap(), whole));
    }

    void show(Optional<LeaseStats> stats, String ifNone) {
        counts = stats.map(LeaseStats::timeLeft).orElse(List.of());
        bars.getChildren()
                .setAll(counts.stream()
                        .map(count -> Css.styled(new Region(), count == 0 ? Css.TRACK : Css.FILL))
                        .toList());
        tallest.setText(stats.map(known ->
                        Words.count(counts.stream().mapToLong(Long::longValue).sum(), "lease") + "; the tallest bar is "
                                + Words.count(Collections.max(counts)))
                .orElse(ifNone));
        half.setText(stats.map(known -> Words.delay(known.lease().dividedBy(2))).orElse(""));
        whole.setText(stats.map(known -> Words.delay(known.lease())).orElse(""));
    }
}
