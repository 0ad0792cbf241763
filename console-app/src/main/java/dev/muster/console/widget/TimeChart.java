package dev.muster.console.widget;

import dev.muster.console.data.FeedHistory;
import dev.muster.console.text.Formats;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Line;

/** A line chart over time, with axis labels and a legend. */
public final class TimeChart extends VBox {
    private static final double SCALE_PIXELS = 44;

    public record Series(String name, List<FeedHistory.Point> points) {}

    /** A period to shade, such as an outage. */
    public record Mark(Instant from, Instant to, Tone tone) {}

    private final boolean isLive;
    private final LinePlot plot = new LinePlot();
    private final FlowPane legend = new FlowPane(2 * Css.SPACING, 0);
    private final List<Label> scale =
            Stream.generate(() -> Widgets.text("", Css.CAPTION)).limit(3).toList();
    private final Label from = Widgets.text("", Css.CAPTION);
    private final Label to = Widgets.text("", Css.CAPTION);

    /** Creates a live chart of the last two minutes, whose legend gives each line's latest value. */
    public TimeChart() {
        this(true);
    }

    private TimeChart(boolean isLive) {
        super(Css.SPACING / 2);
        this.isLive = isLive;
        VBox values = new VBox(scale.get(0), Widgets.spacer(), scale.get(1), Widgets.spacer(), scale.get(2));
        values.setAlignment(Pos.TOP_RIGHT);
        values.setMinWidth(SCALE_PIXELS);
        StackPane ruled = Widgets.growing(
                new StackPane(new VBox(gridLine(), Widgets.spacer(), gridLine(), Widgets.spacer(), gridLine()), plot));
        ruled.setPadding(new Insets(Css.SPACING, 0, Css.SPACING, Css.SPACING));
        HBox times = new HBox(from, Widgets.spacer(), to);
        times.setPadding(new Insets(-Css.SPACING, 0, 0, SCALE_PIXELS + Css.SPACING));
        getChildren().addAll(legend, Widgets.growing(new HBox(values, ruled)), times);
        Widgets.growing(this);
    }

    public static TimeChart historical() {
        return new TimeChart(false);
    }

    public void show(List<Series> lines) {
        show(lines, List.of());
    }

    public void show(List<Series> lines, List<Mark> marks) {
        plot.show(lines.stream().map(Series::points).toList(), marks);
        legend.getChildren()
                .setAll(IntStream.range(0, lines.size())
                        .mapToObj(i -> legendItem(lines.get(i), i))
                        .toList());
        for (int i = 0; i < scale.size(); i++) {
            double value = plot.ceiling() * (2 - i) / 2;
            scale.get(i).setText(value == Math.rint(value) ? Formats.count(value) : Formats.rate(value));
        }
        boolean any = !plot.end().equals(Instant.EPOCH);
        Function<Instant, String> time = isLive ? Formats::time : Formats::dateAndTime;
        from.setText(any ? time.apply(plot.end().minus(plot.span())) : "");
        to.setText(any ? time.apply(plot.end()) : "");
    }

    private Label legendItem(Series series, int number) {
        double latest = series.points().isEmpty()
                ? Double.NaN
                : series.points().get(series.points().size() - 1).value();
        Label key = Widgets.text(
                series.name() + (isLive ? " " + Formats.rate(Double.isNaN(latest) ? null : latest) : ""), Css.CAPTION);
        key.setGraphic(Css.styled(new Line(0, 0, 14, 0), Css.LINE, Css.series(number)));
        return key;
    }

    private static Region gridLine() {
        Region rule = Css.styled(new Region(), Css.TRACK);
        rule.setMinHeight(1);
        return rule;
    }
}
