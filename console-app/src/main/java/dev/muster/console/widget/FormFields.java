package dev.muster.console.widget;

import dev.muster.styles.Css;
import java.util.List;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.VBox;

/** A dialog's fields. In a small window they scroll, so that the title and the buttons stay in sight. */
final class FormFields extends ScrollPane {
    private final VBox fields;

    FormFields(VBox fields) {
        super(fields);
        this.fields = fields;
        Css.styled(this, Css.FORM).setFitToWidth(true);
        setHbarPolicy(ScrollBarPolicy.NEVER);
        setMinHeight(0);
        Widgets.setShown(this, !fields.getChildren().isEmpty());
        // Text that arrives later, above the field with the focus, must not push that field out of sight.
        fields.heightProperty().addListener((height, before, latest) -> {
            List<Node> all = fields.getChildren();
            if (before.doubleValue() > 0
                    && !all.isEmpty()
                    && all.get(all.size() - 1).isFocusWithin()) {
                setVvalue(getVmax());
            }
        });
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    /** The skin's own answer ignores text that wraps. */
    @Override
    protected double computePrefHeight(double width) {
        return Math.ceil(fields.prefHeight(width)) + snappedTopInset() + snappedBottomInset();
    }
}
