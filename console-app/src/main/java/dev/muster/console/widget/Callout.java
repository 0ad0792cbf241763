package dev.muster.console.widget;

import dev.muster.console.data.Status;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

/** A highlighted box for a screen's main message, with optional controls beside it. */
public final class Callout extends HBox {
    private final Label text = Widgets.paragraph("", Css.LEAD);

    public Callout(String id, Node... beside) {
        super(1.5 * Css.SPACING);
        Css.styled(this, Css.CALLOUT);
        setAlignment(Pos.CENTER_LEFT);
        setMinHeight(USE_PREF_SIZE);
        text.setMaxWidth(Double.MAX_VALUE);
        setHgrow(text, Priority.ALWAYS);
        getChildren().addAll(Tone.NEUTRAL.icon().node(), Widgets.withId(id, text));
        getChildren().addAll(beside);
    }

    public void show(Status status) {
        status.tone().applyTo(this);
        getChildren().set(0, status.tone().icon().node());
        text.setText(status.text());
    }
}
