package dev.muster.console;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapView;
import dev.muster.styles.Theme;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.control.ButtonBase;
import javafx.stage.Stage;

/** The map's benchmarks: frame times over the streets of Paris, and the time to its first picture. */
final class MapBench {
    private static final Bounds CENTRE = Bounds.around(48.865, 2.345, 2);
    private static final int CELLS_ACROSS = 80;
    private static final int CELLS_DOWN = 50;

    /** The side of a geohash cell of 7 characters. */
    private static final double CELL_DEGREES = 180.0 / (1 << 17);

    private static final int FRAMES = 600;
    private static final long HEAT_CHANGES_EVERY_NANOS = 1_000_000_000;

    private MapBench() {}

    /** Nothing is warmed up or cached beforehand: each run includes the drawing of the tiles that it needs. */
    static String frames() {
        ConsoleDriver.startToolkit();
        return Stream.of(false, true)
                .map(smooth -> (smooth ? "Smooth surface" : "Cells") + ", panning: " + measure(smooth, MapBench::pan)
                        + "; zooming: " + measure(smooth, MapBench::zoom))
                .collect(joining("\n"));
    }

    /** Drags in a circle 1,200 pixels across, 12 pixels a frame. */
    private static void pan(MapView map, int frame) {
        map.pan(12 * Math.cos(frame / 50.0), 12 * Math.sin(frame / 50.0));
    }

    /** Zooms in three levels, out six, and so on, one level in 20 frames: from a few streets to the whole region. */
    private static void zoom(MapView map, int frame) {
        map.zoom(Math.pow(2, ((frame + 60) / 120 % 2 == 0 ? 1 : -1) / 20.0));
    }

    /** JavaFX starts a pulse only when the previous one has been rendered, so the time between two is one whole frame. */
    private static String measure(boolean smooth, ObjIntConsumer<MapView> move) {
        Basemap basemap = Basemap.load();
        MapView map = ConsoleDriver.onFx(() -> {
            MapView shown = new MapView(completedFuture(basemap), UserHeatmap.SCALE);
            shown.setSmooth(smooth);
            shown.setShapes(heat(0));
            shown.show(CENTRE);
            Stage stage = new Stage();
            stage.setScene(new Scene(shown, 1280, 720));
            Theme.DARK.applyTo(stage.getScene());
            stage.show();
            return shown;
        });
        await().until(() -> ConsoleDriver.onFx(map.settledProperty()::get));
        long[] pulses = new long[FRAMES + 1];
        CompletableFuture<Void> done = new CompletableFuture<>();
        Platform.runLater(() -> new AnimationTimer() {
            private int frame;
            private long second;

            @Override
            public void handle(long now) {
                pulses[frame] = System.nanoTime();
                if (now / HEAT_CHANGES_EVERY_NANOS != second) {
                    second = now / HEAT_CHANGES_EVERY_NANOS;
                    map.setShapes(heat(frame));
                }
                move.accept(map, frame);
                if (++frame > FRAMES) {
                    stop();
                    map.getScene().getWindow().hide();
                    done.complete(null);
                }
            }
        }.start());
        done.join();
        double[] millis = IntStream.range(0, FRAMES)
                .mapToDouble(i -> (pulses[i + 1] - pulses[i]) / 1e6)
                .sorted()
                .toArray();
        return "p50 %.1f ms, p95 %.1f ms, slowest %.1f ms"
                .formatted(millis[FRAMES / 2], millis[FRAMES * 95 / 100], millis[FRAMES - 1]);
    }

    private static List<HeatShape> heat(int phase) {
        return IntStream.range(0, CELLS_ACROSS * CELLS_DOWN)
                .mapToObj(i -> {
                    int row = i / CELLS_ACROSS;
                    int column = i % CELLS_ACROSS;
                    double south = CENTRE.latitude() + (row - CELLS_DOWN / 2.0) * CELL_DEGREES;
                    double west = CENTRE.longitude() + (column - CELLS_ACROSS / 2.0) * CELL_DEGREES;
                    return new HeatShape(
                            "cell " + i,
                            new Bounds(south, west, south + CELL_DEGREES, west + CELL_DEGREES),
                            Math.pow(10, 2 + Math.sin(column / 5.0 + phase) * Math.cos(row / 4.0)));
                })
                .toList();
    }

    /**
     * Starts the demo, waits, and opens the Map screen. The picture counts when it is final, with all its tiles and
     * labels, and JavaFX has begun the frame after it.
     */
    static String firstPicture(ConsoleDriver console, Duration wait) {
        console.open(console.launchers.demo(), ScreenName.OVERVIEW, null);
        await().pollDelay(wait).until(() -> true);
        CompletableFuture<Long> shown = new CompletableFuture<>();
        long opened = System.nanoTime();
        Platform.runLater(() -> {
            ((ButtonBase) console.find("#go-map").orElseThrow()).fire();
            MapView map = (MapView) console.find("#map").orElseThrow();
            map.settledProperty().addListener((settled, before, latest) -> {
                if (latest) {
                    new AnimationTimer() {
                        @Override
                        public void handle(long now) {
                            shown.complete(System.nanoTime());
                            stop();
                        }
                    }.start();
                }
            });
        });
        return "Map screen opened %d s after the first screen: first picture in %d ms"
                .formatted(wait.toSeconds(), (shown.join() - opened) / 1_000_000);
    }
}
