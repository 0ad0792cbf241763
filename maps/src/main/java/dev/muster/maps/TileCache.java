package dev.muster.maps;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Draws the basemap's tiles on a background thread, and keeps those used last. Each request replaces the one before, so
 * that no time goes on tiles that have left the view. Any thread may use it.
 */
final class TileCache {
    private static final Logger LOG = LoggerFactory.getLogger(TileCache.class);

    /** 48 MB. A view of more than half of this raises the limit, or it would evict its own tiles. */
    private static final int USUAL_CAPACITY = 192;

    /** What a tile's picture depends on, besides its place. {@code density} is screen pixels for each of JavaFX's. */
    record Style(MapColors colors, double density) {}

    private record Key(Tile tile, Style style) {}

    private record Request(List<Tile> tiles, Style style, Runnable onDrawn) {}

    private final Basemap basemap;
    private final Executor thread;

    /** Not Caffeine, whose admission policy may evict a new tile in favour of one that was often used. */
    private final Map<Key, Picture> pictures = new LinkedHashMap<>(USUAL_CAPACITY, 0.75f, true);

    private @Nullable Request request;
    private boolean drawing;

    TileCache(Basemap basemap, Executor thread) {
        this.basemap = basemap;
        this.thread = thread;
    }

    synchronized @Nullable Picture get(Tile tile, Style style) {
        return pictures.get(new Key(tile, style));
    }

    /** Returns the scales of which some tile is ready. */
    synchronized double[] scales(Style style) {
        return pictures.keySet().stream()
                .filter(key -> key.style.equals(style))
                .mapToDouble(key -> key.tile.metersPerPixel())
                .distinct()
                .toArray();
    }

    /** Has those of the tiles that are missing drawn, in order. {@code onDrawn} runs on the drawing thread after each. */
    synchronized void request(List<Tile> tiles, Style style, Runnable onDrawn) {
        request = new Request(tiles, style, onDrawn);
        if (!drawing && nextMissing() != null) {
            drawing = true;
            thread.execute(this::drawMissing);
        }
    }

    private void drawMissing() {
        for (Key key = takeNext(); key != null; key = takeNext()) {
            store(key, draw(key)).run();
        }
    }

    private Picture draw(Key key) {
        try {
            return new GroundPainter(basemap, key.tile.viewport(), key.style).paint();
        } catch (RuntimeException e) {
            LOG.error("The map's tile {} cannot be drawn", key.tile, e);
            return new Picture(Tile.PIXELS, Tile.PIXELS);
        }
    }

    private synchronized @Nullable Key takeNext() {
        Key next = nextMissing();
        drawing = next != null;
        return next;
    }

    private @Nullable Key nextMissing() {
        Request latest = request;
        return latest == null
                ? null
                : latest.tiles.stream()
                        .map(tile -> new Key(tile, latest.style))
                        .filter(key -> pictures.get(key) == null)
                        .findFirst()
                        .orElse(null);
    }

    private synchronized Runnable store(Key key, Picture picture) {
        pictures.put(key, picture);
        int capacity = Math.max(USUAL_CAPACITY, request == null ? 0 : 2 * request.tiles.size());
        while (pictures.size() > capacity) {
            pictures.remove(pictures.keySet().iterator().next());
        }
        return request == null ? () -> {} : request.onDrawn;
    }
}
