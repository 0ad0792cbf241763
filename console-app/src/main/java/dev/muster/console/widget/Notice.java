package dev.muster.console.widget;

import dev.muster.console.live.Status;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

/** The one sentence that a screen most wants read, and anything that can be done about it. */
public final class Notice extends HBox {
    private final Label words = Parts.paragraph("", Css.LEAD);

    public Notice(String id, Node... beside) {
        super(1.5 * Css.STEP);
        Css.styled(this, Css.NOTICE);
        setAlignment(Pos.CENTER_LEFT);
        setMinHeight(USE_PREF_SIZE);
        words.setMaxWidth(Double.MAX_VALUE);
        setHgrow(words, Priority.ALWAYS);
        getChildren().addAll(Tone.QUIET.icon().node(), Parts.named(id, words));
        getChildren().addAll(beside);
    }

    public void show(Status status) {
        status.tone().applyTo(this);
        getChildren().set(0, status.tone().icon().node());
        words.setText(status.text());
    }
}
