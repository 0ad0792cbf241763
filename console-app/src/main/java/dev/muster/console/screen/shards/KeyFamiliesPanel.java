package dev.muster.console.screen.shards;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.KeyFamilies;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** What one primary's memory is spent on. It samples when another primary is chosen, and then only once a minute. */
final class KeyFamiliesPanel extends VBox {
    private static final double FIGURE_PIXELS = 64;

    private final SharedFeeds sharedFeeds;
    private final Feed<KeyFamilies> sample;
    private final BarList bars = new BarList(FIGURE_PIXELS);
    private final Label note = Widgets.paragraph("", Css.CAPTION);
    private String address = "";

    KeyFamiliesPanel(SharedFeeds sharedFeeds) {
        super(Css.SPACING / 2);
        this.sharedFeeds = sharedFeeds;
        sample = new Feed<>(sharedFeeds.loop(), ofMinutes(1));
        getChildren().addAll(Widgets.text("Memory by family of keys", Css.STRONG), note, Widgets.scrolling(bars));
        Widgets.growing(Widgets.withId("key-families", Css.styled(this, Css.PANEL)));
    }

    Feed<KeyFamilies> feed() {
        return sample;
    }

    /** With an empty address it samples nothing. */
    void show(String primary) {
        if (!primary.equals(address)) {
            address = primary;
            if (primary.isEmpty()) {
                sample.clear();
            } else {
                sample.setQuery(() -> sharedFeeds.inspector().monitoring().keyFamilies(primary));
            }
        }
        Optional<KeyFamilies> known = sample.value();
        List<KeyFamilies.Family> families = known.map(KeyFamilies::families).orElse(List.of());
        double largest =
                families.stream().mapToLong(KeyFamiliesPanel::size).max().orElse(1);
        bars.show(families.stream()
                .map(family -> new BarList.Bar(
                        family.name(),
                        size(family) / Math.max(1, largest),
                        family.bytes() == null ? Formats.count(family.keys()) : Formats.bytes(family.bytes()),
                        Tone.BUSY))
                .toList());
        note.setText(sample.state()
                .get()
                .problem()
                .or(() -> known.map(KeyFamiliesPanel::describe))
                .orElse("Sampling…"));
    }

    private static String describe(KeyFamilies sample) {
        if (sample.keys() == null) {
            return requireNonNull(sample.problem());
        }
        return sample.address() + ", estimated from " + Formats.count(sample.sampled()) + " of "
                + Formats.count(sample.keys(), "key") + "."
                + (sample.problem() == null ? "" : " These are numbers of keys, not sizes: " + sample.problem());
    }

    private static long size(KeyFamilies.Family family) {
        return requireNonNullElse(family.bytes(), family.keys());
    }
}
