package dev.muster.maps;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;

/**
 * Draws the street tiles that have loaded over the basemap, and fetches those in view that have not. Use it only on the
 * JavaFX thread.
 */
final class StreetLayer {
    private static final int MAX_CACHED_BYTES = 48 << 20;
    private static final int MAX_CONCURRENT_FETCHES = 2;
    private static final int MAX_STAND_IN_LEVELS = 3;
    private static final Executor AFTER_RETRY_DELAY =
            CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS, Platform::runLater);

    private final TileSource source;
    private final Runnable onChange;

    /** A tile that the source does not have is kept as an empty value. */
    private final Cache<Tile, Optional<Picture>> pictures = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_BYTES)
            .<Tile, Optional<Picture>>weigher((tile, picture) ->
                    picture.map(found -> 4 * found.pixels().length).orElse(1_000))
            .executor(Runnable::run)
            .build();

    /**
     * The tiles in view are also held here. A full cache may evict a new tile rather than an often-used one, and that
     * tile would then be fetched again for every frame.
     */
    private final Map<Tile, Optional<Picture>> onScreen = new HashMap<>();

    private final Set<Tile> fetching = new HashSet<>();
    private final Set<Tile> failed = new HashSet<>();
    private String problem = "";
    private boolean noneHere;
    private boolean hidesBasemap;

    StreetLayer(TileSource source, Runnable onChange) {
        this.source = source;
        this.onChange = onChange;
    }

    /** Returns the tiles' credit, followed by the reason if some are not shown. */
    String note() {
        return source.credit() + (!failed.isEmpty() ? " · " + problem : noneHere ? " (no tiles for this view)" : "");
    }

    /** Whether tiles covered all of the last frame. */
    boolean hidesBasemap() {
        return hidesBasemap;
    }

    List<Tile> tilesIn(Viewport view, double density) {
        return source.levelFor((int) Math.max(0, Math.round(Tile.zoomOf(view.metersPerPixel() * density))))
                .map(level -> Tile.covering(view.envelope(), Tile.scaleOf(level)))
                .orElse(List.of());
    }

    /** Returns whether a tile covers the centre of the frame. While the view zooms, nothing is fetched. */
    boolean draw(Picture frame, Viewport view, double density, boolean zooming) {
        List<Tile> tiles = tilesIn(view, density);
        onScreen.keySet().retainAll(new HashSet<>(tiles));
        Graphics2D graphics = frame.image().createGraphics();
        if (!zooming) {
            graphics.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        }
        int drawn = 0;
        boolean centreCovered = false;
        for (Tile tile : tiles) {
            onScreen.computeIfAbsent(tile, pictures::getIfPresent);
            if (drawOrStandIn(graphics, view, tile)) {
                drawn++;
                centreCovered |= tile.equals(tiles.get(0));
            }
            if (!onScreen.containsKey(tile)
                    && !zooming
                    && fetching.size() < MAX_CONCURRENT_FETCHES
                    && !failed.contains(tile)
                    && fetching.add(tile)) {
                fetch(tile);
            }
        }
        graphics.dispose();
        noneHere = !(source instanceof TileSource.Unavailable) && drawn == 0 && onScreen.size() == tiles.size();
        hidesBasemap = drawn > 0 && drawn == tiles.size();
        return centreCovered;
    }

    /** Draws a tile, or failing that its part of a coarser one. Returns whether there was either. */
    private boolean drawOrStandIn(Graphics2D graphics, Viewport view, Tile tile) {
        graphics.setClip(tile.in(view));
        for (int up = 0; up <= Math.min(MAX_STAND_IN_LEVELS, tile.zoom()); up++) {
            Tile parent = Tile.xyz(tile.zoom() - up, tile.column() >> up, tile.row() >> up);
            Optional<Picture> picture =
                    requireNonNullElse(up == 0 ? onScreen.get(tile) : pictures.getIfPresent(parent), Optional.empty());
            if (picture.isPresent()) {
                Rectangle at = parent.in(view);
                graphics.drawImage(picture.get().image(), at.x, at.y, at.width, at.height, null);
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
    private void fetch(Tile tile) {
        source.fetch(tile)
                .thenApplyAsync(bytes -> bytes.map(Picture::decodeTile))
                .whenCompleteAsync(
                        (picture, failure) -> {
                            fetching.remove(tile);
                            if (failure == null) {
                                pictures.put(tile, picture);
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
}
