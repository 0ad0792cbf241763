package dev.muster.styles;

import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/** What a status means. Each has an icon too, so that no status is told by colour alone. */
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

    /** Gives a node this tone in place of any other. */
    public void applyTo(Node node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("tone-" + tone.name().toLowerCase(Locale.ROOT)), tone == this);
        }
    }
}
