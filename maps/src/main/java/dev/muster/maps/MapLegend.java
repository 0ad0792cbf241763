package dev.muster.maps;

import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.paint.CycleMethod;
import javafx.scene.paint.LinearGradient;
import javafx.scene.paint.Stop;
import javafx.scene.shape.Rectangle;

/** The colour scale, the scale bar and a note under them. */
final class MapLegend extends VBox {
    private static final double RAMP_PIXELS = 168;
    private static final double LONGEST_BAR_PIXELS = 88;
    private static final double GAP = 16;
    private static final int STOPS = 10;

    private final Label unit = new Label();
    private final Rectangle ramp = new Rectangle(RAMP_PIXELS, 8);
    private final Pane ticks = new Pane();
    private final Label distance = new Label();
    private final Region bar = new Region();
    private final Label note = new Label();

    MapLegend() {
        super(2);
        getStyleClass().add("map-legend");
        setId("map-legend");
        distance.setId("map-distance");
        bar.getStyleClass().add("map-scale");
        bar.setMinHeight(6);
        bar.setMaxWidth(USE_PREF_SIZE);
        ramp.setArcWidth(4);
        ramp.setArcHeight(4);
        ticks.setMaxWidth(RAMP_PIXELS);
        ticks.setPrefWidth(RAMP_PIXELS);
        VBox ruler = new VBox(2, distance, bar);
        ruler.setMinWidth(LONGEST_BAR_PIXELS);
        note.setId("map-note");
        note.setWrapText(true);
        note.setMnemonicParsing(false);
        note.setPrefWidth(RAMP_PIXELS + GAP + LONGEST_BAR_PIXELS);
        note.managedProperty().bind(note.visibleProperty());
        note.visibleProperty().bind(note.textProperty().isNotEmpty());
        getChildren().addAll(new HBox(GAP, new VBox(2, unit, ramp, ticks), ruler), note);
        setMouseTransparent(true);
    }

    void setScale(HeatScale scale) {
        unit.setText(scale.unit());
        ticks.getChildren().clear();
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        compact.setMaximumFractionDigits(1);
        for (long value : scale.ticks()) {
            Label tick = new Label(compact.format(value).replace('K', 'k') + (value == scale.max() ? "+" : ""));
            double position = scale.position((double) value);
            tick.layoutXProperty().bind(tick.widthProperty().multiply(-position).add(position * RAMP_PIXELS));
            ticks.getChildren().add(tick);
        }
    }

    /** The heat is translucent, so the legend shows each colour as it looks over the land. */
    void setColors(MapColors colors) {
        List<Stop> stops = IntStream.rangeClosed(0, STOPS)
                .mapToObj(i -> {
                    Color heat = ColorRamp.on(colors).at((double) i / STOPS);
                    Color opaque = Color.color(heat.getRed(), heat.getGreen(), heat.getBlue());
                    return new Stop(
                            (double) i / STOPS,
                            colors.get(MapColors.Token.LAND).interpolate(opaque, heat.getOpacity()));
                })
                .toList();
        ramp.setFill(new LinearGradient(0, 0, 1, 0, true, CycleMethod.NO_CYCLE, stops));
    }

    void setNote(String text) {
        note.setText(text);
    }

    /** Shows the longest round distance that fits. */
    void setGroundMetersPerPixel(double meters) {
        double longest = meters * LONGEST_BAR_PIXELS;
        double power = Math.pow(10, Math.floor(Math.log10(longest)));
        long round = Math.max(1, Math.round(power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1)));
        distance.setText(round >= 1000 ? String.format(Locale.US, "%,d km", round / 1000) : round + " m");
        bar.setPrefWidth(Math.rint(round / meters));
    }
}
