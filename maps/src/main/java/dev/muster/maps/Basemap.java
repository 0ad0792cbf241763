package dev.muster.maps;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The built-in map data, and the tiles drawn from it, which all the maps of one window share. A layer is read when it is
 * first needed, and then kept: there are only a few, of about 25 MB together.
 */
public final class Basemap {
    /** The layers that the whole world's picture does not need are read this much later, when start-up is over. */
    private static final int PREFETCH_AFTER_SECONDS = 8;

    private final Map<String, VectorLayer> layers = new ConcurrentHashMap<>();
    private final Gazetteer gazetteer = new Gazetteer();

    /** Chooses labels and makes smooth surfaces. Each map has at most one job of each kind waiting. */
    final Executor contentThread = thread("map-content");

    final TileCache tiles = new TileCache(this, thread("map-tiles"));

    private Basemap() {}

    /** Reads what the first picture needs. It takes about half a second, so keep it off the JavaFX thread. */
    public static Basemap load() {
        // Java2D only draws into memory here. On macOS, a connection to the display would clash with that of JavaFX.
        System.getProperties().putIfAbsent("java.awt.headless", "true");
        Basemap basemap = new Basemap();
        basemap.world("land");
        CompletableFuture.delayedExecutor(PREFETCH_AFTER_SECONDS, TimeUnit.SECONDS)
                .execute(basemap::prefetch);
        return basemap;
    }

    public Gazetteer gazetteer() {
        return gazetteer;
    }

    /** Blocks the first time that a layer is asked for. */
    VectorLayer world(String layer) {
        return layers.computeIfAbsent("basemap/" + layer + ".geojson.gz", VectorLayerReader::read);
    }

    /** Blocks the first time that a layer is asked for. */
    VectorLayer city(DetailedCity city, String layer) {
        return layers.computeIfAbsent(city.resource(layer), VectorLayerReader::read);
    }

    private void prefetch() {
        Stream.of("urban", "rivers", "roads").forEach(this::world);
        Stream.of(DetailedCity.values()).forEach(city -> city(city, "streets"));
    }

    private static Executor thread(String name) {
        return Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
    }
}
