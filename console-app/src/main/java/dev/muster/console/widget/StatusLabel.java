package dev.muster.console.widget;

import dev.muster.console.data.Status;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import javafx.scene.control.Label;
import org.jspecify.annotations.Nullable;

/** Shows a status as an icon and text. */
public final class StatusLabel extends Label {
    private @Nullable Tone tone;

    public StatusLabel() {
        Css.styled(this, Css.STATUS).setMnemonicParsing(false);
    }

    public void show(Status status) {
        setText(status.text());
        if (status.tone() != tone) {
            tone = status.tone();
            tone.applyTo(this);
            setGraphic(tone.icon().node());
        }
    }
}
