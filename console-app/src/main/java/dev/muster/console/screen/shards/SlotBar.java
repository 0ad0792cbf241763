package dev.muster.console.screen.shards;

import dev.muster.console.widget.Widgets;
import dev.muster.core.model.SlotRange;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Pane;

/**
 * Draws all the hash slots from left to right, in one block for each owner's range. Slots with no owner are left blank.
 */
final class SlotBar extends Pane {
    private static final double HEIGHT = 24;
    private static final double NARROWEST_WITH_TEXT = 32;

    private final Consumer<String> pick;
    private List<ShardsViewModel.OwnedSlots> ownedSlots = List.of();

    SlotBar(Consumer<String> pick) {
        this.pick = pick;
        setMinHeight(HEIGHT);
        setPrefSize(0, HEIGHT);
    }

    void show(List<ShardsViewModel.OwnedSlots> latest, String chosen) {
        if (!latest.equals(ownedSlots)) {
            ownedSlots = latest;
            getChildren().setAll(latest.stream().map(this::block).toList());
        }
        for (int i = 0; i < ownedSlots.size(); i++) {
            getChildren()
                    .get(i)
                    .pseudoClassStateChanged(
                            Css.CURRENT, ownedSlots.get(i).owner().equals(chosen));
        }
    }

    @Override
    protected void layoutChildren() {
        double perSlot = getWidth() / SlotRange.COUNT;
        for (int i = 0; i < ownedSlots.size(); i++) {
            SlotRange slots = ownedSlots.get(i).slots();
            double left = Math.rint(slots.first() * perSlot);
            double width = Math.rint((slots.last() + 1) * perSlot) - left;
            Label block = (Label) getChildren().get(i);
            block.setContentDisplay(
                    width < NARROWEST_WITH_TEXT ? ContentDisplay.GRAPHIC_ONLY : ContentDisplay.TEXT_ONLY);
            block.resizeRelocate(left, 0, width, HEIGHT);
        }
    }

    private Label block(ShardsViewModel.OwnedSlots owned) {
        Label block = Widgets.text(
                owned.owner().replace("partition ", "") + (owned.silent() ? " (no answer)" : ""), Css.SLOTS);
        (owned.silent() ? Tone.ERROR : Tone.GOOD).applyTo(block);
        block.setTooltip(new Tooltip(owned.owner() + ": slots " + owned.slots().first() + "–"
                + owned.slots().last()));
        block.setOnMouseClicked(event -> pick.accept(owned.owner()));
        return block;
    }
}
