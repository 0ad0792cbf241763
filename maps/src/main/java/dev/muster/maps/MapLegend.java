package dev.muster.maps;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.paint.CycleMethod;
import javafx.scene.paint.LinearGradient;
import javafx.scene.paint.Stop;
import javafx.scene.shape.Rectangle;

/** The legend, the scale bar and the basemap's credit. */
final class MapLegend extends HBox {
    private static final double RAMP_PIXELS = 168;
    private static final double LONGEST_BAR_PIXELS = 88;

    private final Label distance = new Label();
    private final Label note = new Label();
    private final Region bar = new Region();

    private final VBox colorScale = new VBox();

    MapLegend() {
        super(16);
        getStyleClass().add("map-legend");
        distance.setId("map-distance");
        bar.getStyleClass().add("map-scale");
        bar.setMinHeight(6);
        bar.setMaxWidth(USE_PREF_SIZE);
        VBox ruler = new VBox(distance, bar, new Label("Natural Earth"));
        ruler.setMinWidth(LONGEST_BAR_PIXELS);
        getChildren().addAll(colorScale, ruler);
        setMouseTransparent(true);
    }

    void setScale(HeatScale scale) {
        colorScale.getChildren().setAll(new Label(scale.unit()), ramp(), ticks(scale), note);
    }

    void setNote(String text) {
        note.setText(text);
    }

    /** Shows the longest round distance that fits. */
    void setGroundMetersPerPixel(double meters) {
        double longest = meters * LONGEST_BAR_PIXELS;
        double power = Math.pow(10, Math.floor(Math.log10(longest)));
        long round = Math.round(power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1));
        distance.setText(round >= 1000 ? String.format(Locale.US, "%,d km", round / 1000) : round + " m");
        bar.setPrefWidth(round / meters);
    }

    private static Rectangle ramp() {
        int last = HeatScale.COLORS.size() - 1;
        List<Stop> stops = IntStream.rangeClosed(0, last)
                .mapToObj(i -> new Stop((double) i / last, HeatScale.COLORS.get(i)))
                .toList();
        return new Rectangle(RAMP_PIXELS, 6, new LinearGradient(0, 0, 1, 0, true, CycleMethod.NO_CYCLE, stops));
    }

    private static Pane ticks(HeatScale scale) {
        Pane ticks = new Pane();
        ticks.setMaxWidth(RAMP_PIXELS);
        ticks.setPrefWidth(RAMP_PIXELS);
        for (long value = scale.min(); value <= scale.max(); value *= 10) {
            Label tick = new Label(
                    (value < 1000 ? Long.toString(value) : value / 1000 + "k") + (value == scale.max() ? "+" : ""));
            double position = scale.position((double) value);
            tick.layoutXProperty().bind(tick.widthProperty().multiply(-position).add(position * RAMP_PIXELS));
            ticks.getChildren().add(tick);
        }
        return ticks;
    }
}
