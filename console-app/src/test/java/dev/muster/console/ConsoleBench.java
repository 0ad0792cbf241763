package dev.muster.console;

import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.core.model.UserId;
import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapView;
import dev.muster.styles.Theme;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.stage.Stage;

/** The console's benchmarks, at 1280×720 with software rendering. {@code scripts/bench} starts a process for each. */
final class ConsoleBench {
    private static final int CELLS_ACROSS = 200;
    private static final int CELLS_DOWN = 100;
    private static final double CELL_DEGREES = 0.176;
    private static final int FRAMES = 600;
    private static final int HOURS = 8;

    private ConsoleBench() {}

    public static void main(String... name) {
        try (ConsoleDriver console = new ConsoleDriver()) {
            System.out.println(
                    switch (name[0]) {
                        case "start" -> start(console);
                        case "pan" -> pan();
                        default -> soak(console);
                    });
        }
        System.exit(0);
    }

    private static String start(ConsoleDriver console) {
        console.open(console.launchers.demo(), ScreenName.OVERVIEW, null);
        await().until(() -> console.text("#online").matches(".*[1-9].*"));
        return "Start to the demo's first live screen: "
                + ManagementFactory.getRuntimeMXBean().getUptime() + " ms";
    }

    /**
     * Measures frame times while panning. JavaFX starts a pulse only when the previous one has been rendered, so the
     * time between two pulses is one whole frame.
     */
    private static String pan() {
        ConsoleDriver.startToolkit();
        Bounds europe = new Bounds(38, -8, 38 + CELLS_DOWN * CELL_DEGREES, -8 + CELLS_ACROSS * CELL_DEGREES);
        CompletableFuture<Basemap> basemap = CompletableFuture.completedFuture(Basemap.load());
        List<Long> pulses = new ArrayList<>();
        CompletableFuture<Void> done = new CompletableFuture<>();
        Platform.runLater(() -> {
            MapView map = new MapView(basemap, UserHeatmap.SCALE);
            map.setShapes(IntStream.range(0, CELLS_ACROSS * CELLS_DOWN)
                    .mapToObj(i -> cell(europe, i))
                    .toList());
            map.show(europe);
            Stage stage = new Stage();
            stage.setScene(new Scene(map, 1280, 720));
            Theme.DARK.applyTo(stage.getScene());
            stage.show();
            new AnimationTimer() {
                @Override
                public void handle(long now) {
                    pulses.add(System.nanoTime());
                    // Simulates dragging 400 pixels back and forth, 8 pixels a frame.
                    map.pan((pulses.size() + 25) / 50 % 2 == 0 ? 8 : -8, 0);
                    if (pulses.size() > 2 * FRAMES) {
                        stop();
                        done.complete(null);
                    }
                }
            }.start();
        });
        done.join();
        double[] millis = IntStream.range(FRAMES, 2 * FRAMES)
                .mapToDouble(i -> (pulses.get(i + 1) - pulses.get(i)) / 1e6)
                .sorted()
                .toArray();
        return "Panning 20,000 cells: p50 %.1f ms, p95 %.1f ms, slowest %.1f ms"
                .formatted(millis[FRAMES / 2], millis[FRAMES * 95 / 100], millis[FRAMES - 1]);
    }

    private static HeatShape cell(Bounds all, int number) {
        int row = number / CELLS_ACROSS;
        double south = all.south() + row * CELL_DEGREES;
        double west = all.west() + number % CELLS_ACROSS * CELL_DEGREES;
        return new HeatShape(
                "cell " + number, new Bounds(south, west, south + CELL_DEGREES, west + CELL_DEGREES), 1 + number % 997);
    }

    /**
     * Looks for memory leaks. The console's clock is fast-forwarded without skipping any refresh, while the demo runs
     * in real time. Each simulated hour visits every screen.
     */
    private static String soak(ConsoleDriver console) {
        FastForwardLoop loop = new FastForwardLoop();
        console.open(console.launchers.demo(500), ScreenName.OVERVIEW, new UserId("tokyo-1"), loop);
        List<Long> megabytes = new ArrayList<>();
        for (int hour = 0; hour < HOURS; hour++) {
            for (ScreenName screen : ScreenName.values()) {
                console.go(screen);
                loop.advance(Duration.ofHours(1).dividedBy(ScreenName.values().length));
            }
            megabytes.add(LongStream.generate(ConsoleBench::collectedHeap)
                            .limit(5)
                            .min()
                            .orElseThrow()
                    >> 20);
        }
        return "Heap after each of " + HOURS + " simulated hours, in MB: " + megabytes;
    }

    /**
     * Returns the heap in use after a collection. Java skips a requested collection while the native renderer holds an
     * array, so call this more than once.
     */
    private static long collectedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
