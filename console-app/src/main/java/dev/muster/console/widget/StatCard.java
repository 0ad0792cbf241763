package dev.muster.console.widget;

import dev.muster.console.data.FeedHistory;
import dev.muster.console.text.Formats;
import dev.muster.styles.Css;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** A card with one headline figure, above either a note or a sparkline of its history. */
public final class StatCard extends VBox {
    private static final double SPARKLINE_PIXELS = 28;

    private final Label title = Widgets.text("", Css.MUTED);
    private final Label figure = Widgets.text(Formats.UNKNOWN, Css.FIGURE);
    private final Label note = Widgets.text("", Css.CAPTION);
    private final LinePlot sparkline = new LinePlot();

    public StatCard(String id, String name) {
        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        sparkline.setMinHeight(SPARKLINE_PIXELS);
        Widgets.setShown(sparkline, false);
        getChildren().addAll(title, Widgets.withId(id, figure), note, sparkline);
        setTitle(name);
    }

    public void setTitle(String name) {
        title.setText(name);
    }

    public void show(String value, String about) {
        figure.setText(value);
        note.setText(about);
    }

    public void show(String value, List<FeedHistory.Point> history) {
        figure.setText(value);
        Widgets.setShown(note, false);
        Widgets.setShown(sparkline, true);
        sparkline.show(history);
    }
}
