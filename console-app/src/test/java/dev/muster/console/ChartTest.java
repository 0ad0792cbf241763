package dev.muster.console;

import static java.time.Duration.ofMinutes;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.RangeChoice;
import dev.muster.console.text.ChartUnit;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.TimeChart;
import dev.muster.console.widget.Widgets;
import dev.muster.styles.Theme;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.text.Text;
import javafx.stage.Stage;
import javafx.stage.StageStyle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.testfx.api.FxRobot;

/** Two charts of known points, which share a range of ten minutes. */
class ChartTest {
    private static final Instant START = Instant.parse("2026-03-01T03:00:00Z");

    private final FxRobot robot = new FxRobot();
    private final ChosenRange range = new ChosenRange(() -> START.plusSeconds(600));
    private final List<TimeChart> charts = new ArrayList<>();
    private Stage stage;

    @BeforeEach
    void show() {
        ConsoleDriver.startToolkit();
        range.choose(RangeChoice.parse("10m", range.now()));
        List<FeedHistory.Point> points = IntStream.rangeClosed(0, 60)
                .mapToObj(
                        i -> new FeedHistory.Point(START.plusSeconds(10L * i), i > 40 && i < 59 ? Double.NaN : 100 * i))
                .toList();
        ConsoleDriver.runOnFx(() -> {
            charts.addAll(List.of(new TimeChart(range), new TimeChart(range)));
            charts.get(0).setUnit(ChartUnit.MILLISECONDS);
            Widgets.runNowAndOnChange(
                    () -> charts.forEach(chart -> chart.show(
                            List.of(new TimeChart.Series("Lag", points)),
                            List.of(new TimeChart.Mark(
                                    START.plusSeconds(580), START.plusSeconds(590), Tone.WARNING, "A node stalled.")))),
                    range.choice());
            Scene scene = new Scene(Widgets.vbox(charts.toArray(Node[]::new)), 800, 500);
            Theme.DARK.applyTo(scene);
            stage = new Stage(StageStyle.UNDECORATED);
            stage.setScene(scene);
            stage.show();
        });
        await().until(() -> !texts(0, ".time-tick").isEmpty());
    }

    @AfterEach
    void hide() {
        ConsoleDriver.runOnFx(stage::hide);
    }

    @Test
    void axesHaveTicksAndTheKeysReadValuesEventsAndGaps() {
        assertThat(texts(0, ".value-tick")).containsExactly("0 ms", "2 s", "4 s", "6 s");
        assertThat(texts(0, ".time-tick")).startsWith("03:00", "03:01").endsWith("03:10");
        assertThat(texts(0, ".zone-name")).containsExactly("UTC");

        robot.interact(plot()::requestFocus).push(KeyCode.END).push(KeyCode.LEFT);
        assertThat(texts(0, ".readout .label"))
                .containsExactly("2026-03-01 03:09:50 UTC", "Lag", "5.9 s", "A node stalled.");
        await().until(() ->
                ConsoleDriver.onFx(() -> charts.get(1).lookup(".crosshair").isVisible()));

        robot.push(KeyCode.LEFT).push(KeyCode.LEFT);
        assertThat(texts(0, ".readout .label")).endsWith("Lag", Formats.UNKNOWN);
    }

    @Test
    void dragNarrowsEveryChartAndBackspaceUndoesIt() {
        Bounds plot = ConsoleDriver.onFx(() -> plot().localToScreen(plot().getLayoutBounds()));
        DoubleConsumer pointAt = share -> robot.robotContext()
                .getMouseRobot()
                .move(new Point2D(plot.getMinX() + share * plot.getWidth(), plot.getCenterY()));
        pointAt.accept(0.39);
        robot.press(MouseButton.PRIMARY);
        pointAt.accept(0.21);
        robot.release(MouseButton.PRIMARY);

        await().untilAsserted(() ->
                assertThat(texts(1, ".time-tick")).startsWith("03:02:15").endsWith("03:03:45"));

        robot.interact(plot()::requestFocus).push(KeyCode.BACK_SPACE);
        assertThat(ConsoleDriver.onFx(range::resolve).length()).isEqualTo(ofMinutes(10));
    }

    private Node plot() {
        return charts.get(0).lookup(".plot");
    }

    private List<String> texts(int chart, String selector) {
        return ConsoleDriver.onFx(() -> robot.from(charts.get(chart)).lookup(selector).queryAll().stream()
                .sorted(comparing(ChartTest::place, Arrays::compare))
                .map(node -> node instanceof Text text ? text.getText() : ((Label) node).getText())
                .toList());
    }

    /** Returns a node's place in the scene graph, as the index of each of its ancestors. */
    private static int[] place(Node node) {
        Parent parent = node.getParent();
        return parent == null
                ? new int[0]
                : IntStream.concat(
                                IntStream.of(place(parent)),
                                IntStream.of(parent.getChildrenUnmodifiable().indexOf(node)))
                        .toArray();
    }
}
