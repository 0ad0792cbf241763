package dev.muster.styles;

import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/**
 * The kind of a status, which decides its colour. Each tone also has an icon, so that no status is told by colour
 * alone. {@code WARNING} and {@code ERROR} come last, because problems are sorted by this order.
 */
public enum Tone {
    GOOD(Icon.GOOD),
    NEUTRAL(Icon.NEUTRAL),
    BUSY(Icon.BUSY),
    IDLE(Icon.IDLE),
    WARNING(Icon.WARNING),
    ERROR(Icon.ERROR);

    private final Icon icon;

    Tone(Icon icon) {
        this.icon = icon;
    }

    public Icon icon() {
        return icon;
    }

    /** Sets this tone's CSS pseudo-class on a node, and clears the others. */
    public void applyTo(Node node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("tone-" + tone.name().toLowerCase(Locale.ROOT)), tone == this);
        }
    }
}
