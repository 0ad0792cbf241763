package dev.muster.console.widget;

import dev.muster.console.live.Trail;
import dev.muster.console.live.Words;
import dev.muster.styles.Css;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** One headline figure, over a line about it or its recent past. */
public final class Stat extends VBox {
    private static final double SPARKLINE_PIXELS = 28;

    private final Label title = Parts.text("", Css.MUTED);
    private final Label figure = Parts.text(Words.UNKNOWN, Css.FIGURE);
    private final Label note = Parts.text("", Css.CAPTION);
    private final Plot sparkline = new Plot();

    public Stat(String id, String name) {
        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        sparkline.setMinHeight(SPARKLINE_PIXELS);
        Parts.show(sparkline, false);
        getChildren().addAll(title, Parts.named(id, figure), note, sparkline);
        rename(name);
    }

    public void rename(String name) {
        title.setText(name);
    }

    public void show(String value, String about) {
        figure.setText(value);
        note.setText(about);
    }

    public void show(String value, List<Trail.Point> past) {
        figure.setText(value);
        Parts.show(note, false);
        Parts.show(sparkline, true);
        sparkline.show(List.of(past), List.of());
    }
}
