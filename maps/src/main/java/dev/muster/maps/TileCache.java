package dev.muster.maps;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Draws the basemap's tiles on a background thread, and keeps those used last. A map's request replaces its last, so
 * that no time goes on tiles that have left the view. Any thread may use it.
 */
final class TileCache {
    private static final Logger LOG = LoggerFactory.getLogger(TileCache.class);

    /** 48 MB. A view of more than half of this raises the limit, or it would evict its own tiles. */
    private static final int USUAL_CAPACITY = 192;

    /** What a tile's picture depends on, besides its place. {@code density} is screen pixels for each of JavaFX's. */
    record Style(MapColors colors, double density) {}

    private record Key(Tile tile, Style style) {}

    private final Basemap basemap;
    private final Executor thread;

    /** Not Caffeine, whose admission policy may evict a new tile in favour of one that was often used. */
    private final Map<Key, Picture> pictures = new LinkedHashMap<>(USUAL_CAPACITY, 0.75f, true);

    private final Map<Runnable, List<Key>> requests = new LinkedHashMap<>();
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

    /**
     * Has those of the tiles that are missing drawn, in order. {@code onDrawn} runs on the drawing thread after each. It
     * also identifies the map that is asking, so a map must always pass the same one.
     */
    synchronized void request(List<Tile> tiles, Style style, Runnable onDrawn) {
        requests.put(onDrawn, tiles.stream().map(tile -> new Key(tile, style)).toList());
        if (nextMissing() != null && !drawing) {
            drawing = true;
            thread.execute(this::drawMissing);
        }
    }

    private void drawMissing() {
        for (Key key = takeNext(); key != null; key = takeNext()) {
            store(key, draw(key)).forEach(Runnable::run);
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

    /** Drops the requests that are met, and returns the missing tile that is nearest the front of any other. */
    private @Nullable Key nextMissing() {
        Key next = null;
        int nextPlace = Integer.MAX_VALUE;
        for (Iterator<List<Key>> each = requests.values().iterator(); each.hasNext(); ) {
            List<Key> keys = each.next();
            int place = 0;
            while (place < keys.size() && pictures.get(keys.get(place)) != null) {
                place++;
            }
            if (place == keys.size()) {
                each.remove();
            } else if (place < nextPlace) {
                next = keys.get(place);
                nextPlace = place;
            }
        }
        return next;
    }

    /** Returns the listeners of the maps that are waiting. */
    private synchronized List<Runnable> store(Key key, Picture picture) {
        pictures.put(key, picture);
        int capacity = Math.max(
                USUAL_CAPACITY,
                2 * requests.values().stream().mapToInt(List::size).sum());
        while (pictures.size() > capacity) {
            pictures.remove(pictures.keySet().iterator().next());
        }
        return List.copyOf(requests.keySet());
    }
}
