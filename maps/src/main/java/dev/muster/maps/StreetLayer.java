package dev.muster.maps;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.HashSet;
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

/**
 * Draws the street tiles that have loaded, and fetches those in view that have not. Use it only on the JavaFX thread.
 */
final class StreetLayer {
    private static final int TILE_PIXELS = 256;
    private static final int MAX_ZOOM = 19;
    private static final int MAX_CACHED_TILES = 200;
    private static final int MAX_CONCURRENT_FETCHES = 2;
    private static final Executor AFTER_RETRY_DELAY =
            CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS, Platform::runLater);

    private final StreetTileSource source;
    private final Runnable onChange;
    private final Cache<StreetTileSource.TileId, Image> images = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_TILES)
            .executor(Runnable::run)
            .build();

    /**
     * The tiles in view are also held here. A full cache may evict a new tile rather than an often-used one, and that
     * tile would then be fetched again for every frame.
     */
    private final Map<StreetTileSource.TileId, Image> onScreen = new HashMap<>();

    private final Set<StreetTileSource.TileId> fetching = new HashSet<>();
    private final Set<StreetTileSource.TileId> failed = new HashSet<>();
    private String problem = "";

    StreetLayer(StreetTileSource source, Runnable onChange) {
        this.source = source;
        this.onChange = onChange;
    }

    /** Returns the tiles' attribution, followed by the reason if some failed to load. */
    String note() {
        return source.credit() + (failed.isEmpty() ? "" : " · " + problem);
    }

    static List<StreetTileSource.TileId> tilesIn(Viewport view) {
        int zoom = (int) Math.max(
                0,
                Math.min(
                        MAX_ZOOM,
                        Math.round(Math.log(2 * Mercator.EDGE / TILE_PIXELS / view.metersPerPixel()) / Math.log(2))));
        DoubleToIntFunction index = meters ->
                Math.max(0, Math.min((1 << zoom) - 1, (int) Math.floor((meters + Mercator.EDGE) / side(zoom))));
        Envelope box = view.envelope();
        return IntStream.rangeClosed(index.applyAsInt(-box.getMaxY()), index.applyAsInt(-box.getMinY()))
                .boxed()
                .flatMap(y -> IntStream.rangeClosed(index.applyAsInt(box.getMinX()), index.applyAsInt(box.getMaxX()))
                        .mapToObj(x -> new StreetTileSource.TileId(zoom, x, y)))
                .toList();
    }

    void draw(GraphicsContext graphics, Viewport view) {
        graphics.clearRect(0, 0, view.width(), view.height());
        List<StreetTileSource.TileId> tiles = tilesIn(view);
        onScreen.keySet().retainAll(tiles);
        for (StreetTileSource.TileId tile : tiles) {
            Image picture = onScreen.computeIfAbsent(tile, images::getIfPresent);
            double side = side(tile.zoom());
            if (picture != null) {
                double pixels = Math.ceil(side / view.metersPerPixel());
                graphics.drawImage(
                        picture,
                        Math.floor(view.pixelX(tile.x() * side - Mercator.EDGE)),
                        Math.floor(view.pixelY(Mercator.EDGE - tile.y() * side)),
                        pixels,
                        pixels);
            } else if (fetching.size() < MAX_CONCURRENT_FETCHES && !failed.contains(tile) && fetching.add(tile)) {
                fetch(tile);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
    private void fetch(StreetTileSource.TileId tile) {
        source.fetch(tile)
                .thenApply(StreetLayer::decode)
                .whenCompleteAsync(
                        (picture, failure) -> {
                            fetching.remove(tile);
                            if (failure == null) {
                                images.put(tile, picture);
                                onScreen.put(tile, picture);
                            } else {
                                problem = String.valueOf(requireNonNullElse(failure.getCause(), failure)
                                        .getMessage());
                                failed.add(tile);
                                AFTER_RETRY_DELAY.execute(() -> {
                                    failed.remove(tile);
                                    onChange.run();
                                });
                            }
                            onChange.run();
                        },
                        Platform::runLater);
    }

    private static Image decode(byte[] bytes) {
        Image image = new Image(new ByteArrayInputStream(bytes));
        if (image.isError()) {
            throw new BadMapInput("The tile server sent a picture that cannot be read.");
        }
        return image;
    }

    private static double side(int zoom) {
        return 2 * Mercator.EDGE / (1 << zoom);
    }
}
