package dev.muster.console.screen.map;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Heat;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Atlas;
import dev.muster.maps.Bounds;
import dev.muster.maps.Gazetteer;
import dev.muster.maps.Place;
import dev.muster.maps.Tile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The cells at the map's zoom, and the places that they are known by. */
final class MapViewModel {
    private static final int HOTTEST = 50;
    private static final int MAX_NAMES = 5_000;

    private final Live live;
    private final CompletableFuture<Atlas> atlas;
    private final Map<Bounds, String> names = new HashMap<>();

    MapViewModel(Live live, CompletableFuture<Atlas> atlas) {
        this.live = live;
        this.atlas = atlas;
    }

    /** Always at the finest cells that the nodes report, so that the list holds still while the map is zoomed. */
    List<Tile> hottest() {
        return live.load().stream()
                .flatMap(load -> Heat.tiles(load.heatmap(), Double.MAX_VALUE).stream())
                .filter(tile -> !tile.diffuse())
                .limit(HOTTEST)
                .toList();
    }

    String sharing() {
        return Words.count(live.load().map(load -> load.totals().sharing()).orElse(null));
    }

    String note() {
        return live.load().isEmpty()
                ? live.whyNoLoad()
                : "A cell of under " + Heatmap.MIN_USERS + " users is not drawn on its own.";
    }

    String whyNoCells() {
        return live.load().isEmpty()
                ? live.whyNoLoad()
                : Heat.whyWithheld(live)
                        .orElse("No cell has " + Heatmap.MIN_USERS
                                + " users yet. A user counts once they turn sharing on and send a location.");
    }

    String near(Tile tile) {
        if (names.size() > MAX_NAMES) {
            names.clear();
        }
        return gazetteer()
                .map(places -> names.computeIfAbsent(
                        tile.bounds(), box -> places.namesake(box).name()))
                .orElse(Words.UNKNOWN);
    }

    String describe(Tile tile) {
        return Words.count(tile.value(), "user") + (tile.diffuse() ? " scattered over cell " : " in cell ")
                + tile.name() + ", near " + near(tile);
    }

    List<Place> search(String text) {
        return gazetteer().map(places -> places.search(text)).orElse(List.of());
    }

    private Optional<Gazetteer> gazetteer() {
        return Optional.of(atlas)
                .filter(loading -> loading.isDone() && !loading.isCompletedExceptionally())
                .map(loaded -> loaded.join().gazetteer());
    }
}
