package dev.muster.maps;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleToIntFunction;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.image.Image;
import org.locationtech.jts.geom.Envelope;

/** Draws the street tiles that have come, and asks for those in view that have not. It belongs to the JavaFX thread. */
final class StreetLayer {
    private static final int TILE_PIXELS = 256;
    private static final int DEEPEST_ZOOM = 19;
    private static final int MOST_HELD = 200;
    private static final int FETCHED_AT_ONCE = 2;
    private static final Executor AFTER_A_FAILURE =
            CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS, Platform::runLater);

    private final StreetTiles source;
    private final Runnable onChange;
    private final Map<StreetTiles.Square, Image> held = new LinkedHashMap<>(MOST_HELD, 0.75f, true);
    private final Set<StreetTiles.Square> fetching = new HashSet<>();
    private final Set<StreetTiles.Square> failed = new HashSet<>();
    private String problem = "";

    StreetLayer(StreetTiles source, Runnable onChange) {
        this.source = source;
        this.onChange = onChange;
    }

    /** The credit, and why tiles are missing if they are. */
    String note() {
        return source.credit() + (failed.isEmpty() ? "" : " · " + problem);
    }

    static List<StreetTiles.Square> squaresIn(Viewport view) {
        int zoom = (int) Math.max(
                0,
                Math.min(
                        DEEPEST_ZOOM,
                        Math.round(Math.log(2 * Mercator.EDGE / TILE_PIXELS / view.metersPerPixel()) / Math.log(2))));
        DoubleToIntFunction index = meters ->
                Math.max(0, Math.min((1 << zoom) - 1, (int) Math.floor((meters + Mercator.EDGE) / side(zoom))));
        Envelope box = view.envelope();
        return IntStream.rangeClosed(index.applyAsInt(-box.getMaxY()), index.applyAsInt(-box.getMinY()))
                .boxed()
                .flatMap(y -> IntStream.rangeClosed(index.applyAsInt(box.getMinX()), index.applyAsInt(box.getMaxX()))
                        .mapToObj(x -> new StreetTiles.Square(zoom, x, y)))
                .toList();
    }

    void draw(GraphicsContext pen, Viewport view) {
        pen.clearRect(0, 0, view.width(), view.height());
        for (StreetTiles.Square square : squaresIn(view)) {
            Image picture = held.get(square);
            double side = side(square.zoom());
            if (picture != null) {
                double pixels = Math.ceil(side / view.metersPerPixel());
                pen.drawImage(
                        picture,
                        Math.floor(view.pixelX(square.x() * side - Mercator.EDGE)),
                        Math.floor(view.pixelY(Mercator.EDGE - square.y() * side)),
                        pixels,
                        pixels);
            } else if (fetching.size() < FETCHED_AT_ONCE && !failed.contains(square) && fetching.add(square)) {
                fetch(square);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
    private void fetch(StreetTiles.Square square) {
        source.fetch(square)
                .thenApply(bytes -> new Image(new ByteArrayInputStream(bytes)))
                .whenCompleteAsync(
                        (picture, failure) -> {
                            fetching.remove(square);
                            if (failure == null) {
                                held.put(square, picture);
                                held.keySet().stream()
                                        .limit(Math.max(0, held.size() - MOST_HELD))
                                        .toList()
                                        .forEach(held::remove);
                            } else {
                                problem = String.valueOf(requireNonNullElse(failure.getCause(), failure)
                                        .getMessage());
                                failed.add(square);
                                AFTER_A_FAILURE.execute(() -> {
                                    failed.remove(square);
                                    onChange.run();
                                });
                            }
                            onChange.run();
                        },
                        Platform::runLater);
    }

    private static double side(int zoom) {
        return 2 * Mercator.EDGE / (1 << zoom);
    }
}
