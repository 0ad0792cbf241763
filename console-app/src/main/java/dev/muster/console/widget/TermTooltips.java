package dev.muster.console.widget;

import dev.muster.styles.Css;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;

/** Explains terms where they stand as a table's heading or a detail's name. */
public final class TermTooltips {
    private static final double PIXELS = 320;

    private TermTooltips() {}

    /** A table makes its headings late, so they get their tooltips when the pointer enters {@code root}. */
    public static void install(Region root, Map<String, String> meanings) {
        root.addEventHandler(
                MouseEvent.MOUSE_ENTERED,
                event -> Stream.of(".column-header .label", "." + Css.MUTED)
                        .flatMap(selector -> root.lookupAll(selector).stream())
                        .forEach(node -> {
                            if (node instanceof Label label
                                    && label.getTooltip() == null
                                    && label.getText() != null
                                    && meanings.containsKey(label.getText())) {
                                label.setTooltip(wrapped(meanings.get(label.getText())));
                            }
                        }));
    }

    public static Tooltip wrapped(String text) {
        Tooltip tooltip = new Tooltip(text);
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(PIXELS);
        return tooltip;
    }
}
