package dev.muster.console.widget;

import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.ArrayList;
import java.util.List;
import javafx.geometry.HPos;
import javafx.scene.control.Label;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;

/**
 * A horizontal bar chart, with a name and a value for each bar. Rows are reused, so a refresh changes only lengths and
 * text.
 */
public final class BarList extends GridPane {
    /** {@code share} is the bar's length as a fraction of the full width, from 0 to 1. */
    public record Bar(String name, double share, String figure, Tone tone) {}

    private record Row(Label name, Meter meter, Label figure) {}

    private final List<Row> rows = new ArrayList<>();
    private double thickness = Meter.HEIGHT;

    public BarList(double figurePixels) {
        super(1.5 * Css.SPACING, Css.SPACING / 2);
        ColumnConstraints meters = new ColumnConstraints();
        meters.setHgrow(Priority.ALWAYS);
        ColumnConstraints figures = new ColumnConstraints(figurePixels);
        figures.setHalignment(HPos.RIGHT);
        getColumnConstraints().addAll(new ColumnConstraints(), meters, figures);
    }

    /** Sets the thickness of bars that are created after this call. */
    public void setThickness(double pixels) {
        thickness = pixels;
    }

    public void show(List<Bar> bars) {
        if (rows.size() != bars.size()) {
            rows.clear();
            getChildren().clear();
            while (rows.size() < bars.size()) {
                Row row = new Row(Widgets.text(""), new Meter(), Widgets.text(""));
                addRow(rows.size(), row.name(), row.meter(), row.figure());
                row.meter().setThickness(thickness);
                rows.add(row);
            }
        }
        for (int i = 0; i < bars.size(); i++) {
            rows.get(i).name().setText(bars.get(i).name());
            rows.get(i).meter().show(bars.get(i).share(), bars.get(i).tone());
            rows.get(i).figure().setText(bars.get(i).figure());
        }
    }
}
