package dev.muster.console.screen.shards;

import dev.muster.console.widget.Parts;
import dev.muster.core.model.SlotRange;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Pane;

/** All the hash slots from left to right, by owner. A slot that nobody owns is a hole. */
final class SlotBar extends Pane {
    private static final double HEIGHT = 24;

    private final Consumer<String> pick;
    private List<ShardsViewModel.Stretch> stretches = List.of();

    SlotBar(Consumer<String> pick) {
        this.pick = pick;
        setMinHeight(HEIGHT);
        setPrefSize(0, HEIGHT);
    }

    void show(List<ShardsViewModel.Stretch> latest, String chosen) {
        if (!latest.equals(stretches)) {
            stretches = latest;
            getChildren().setAll(latest.stream().map(this::block).toList());
        }
        for (int i = 0; i < stretches.size(); i++) {
            getChildren()
                    .get(i)
                    .pseudoClassStateChanged(
                            Css.CURRENT, stretches.get(i).owner().equals(chosen));
        }
    }

    @Override
    protected void layoutChildren() {
        double perSlot = getWidth() / SlotRange.COUNT;
        for (int i = 0; i < stretches.size(); i++) {
            SlotRange slots = stretches.get(i).slots();
            double left = Math.rint(slots.first() * perSlot);
            getChildren().get(i).resizeRelocate(left, 0, Math.rint((slots.last() + 1) * perSlot) - left, HEIGHT);
        }
    }

    private Label block(ShardsViewModel.Stretch stretch) {
        Label block = Parts.text(
                stretch.owner().replace("partition ", "") + (stretch.silent() ? " (no answer)" : ""), Css.SLOTS);
        (stretch.silent() ? Tone.TROUBLE : Tone.GOOD).applyTo(block);
        block.setTooltip(new Tooltip(stretch.owner() + ": slots "
                + stretch.slots().first() + "–" + stretch.slots().last()));
        block.setOnMouseClicked(event -> pick.accept(stretch.owner()));
        return block;
    }
}
