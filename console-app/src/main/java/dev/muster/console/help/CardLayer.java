package dev.muster.console.help;

import dev.muster.console.widget.Widgets;
import dev.muster.styles.Css;
import java.util.Optional;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Floats one card in the window's corner, and rings the part of the screen that it is about. Clicks elsewhere pass through. */
final class CardLayer extends Pane {
    private static final double CARD_PIXELS = 360;
    private static final double MARGIN = 2 * Css.SPACING;
    private static final double RING_GAP = 5;

    private final VBox card = Css.styled(Widgets.vbox(), Css.PANEL, Css.TOUR_CARD);
    private final Region ring = Css.styled(new Region(), Css.TOUR_RING);
    private Optional<Bounds> target = Optional.empty();
    private Runnable onClose = () -> {};

    CardLayer() {
        setPickOnBounds(false);
        setMinSize(0, 0);
        setVisible(false);
        ring.setMouseTransparent(true);
        getChildren().addAll(ring, card);
    }

    static Button button(String id, String text, Runnable action) {
        Button button = Widgets.unshrinkable(Widgets.withId(id, new Button(text)));
        button.setOnAction(event -> action.run());
        return button;
    }

    /** Replaces any card that is showing. */
    void show(String id, Runnable whenClosed, Node... content) {
        close();
        onClose = whenClosed;
        card.setId(id);
        card.getChildren().setAll(content);
        setVisible(true);
    }

    void close() {
        onClose.run();
        onClose = () -> {};
        target = Optional.empty();
        setVisible(false);
    }

    /** Rings the node with this selector, if it is on the screen. */
    void pointAt(String selector) {
        Optional<Bounds> latest = Optional.ofNullable(getParent().lookup(selector))
                .map(node -> sceneToLocal(node.localToScene(node.getLayoutBounds())))
                .filter(bounds -> bounds.getWidth() > 0);
        if (!latest.equals(target)) {
            target = latest;
            requestLayout();
        }
    }

    @Override
    protected void layoutChildren() {
        double height = Math.ceil(card.prefHeight(CARD_PIXELS));
        card.resizeRelocate(getWidth() - CARD_PIXELS - MARGIN, getHeight() - height - MARGIN, CARD_PIXELS, height);
        ring.setVisible(target.isPresent());
        target.ifPresent(bounds -> ring.resizeRelocate(
                bounds.getMinX() - RING_GAP,
                bounds.getMinY() - RING_GAP,
                bounds.getWidth() + 2 * RING_GAP,
                bounds.getHeight() + 2 * RING_GAP));
    }
}
