package dev.muster.console.data;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.maps.MapView;
import dev.muster.maps.StreetTileSource;
import dev.muster.maps.TileSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The street tiles that one deployment's maps show, and that are kept for the next time it is opened. */
public final class StreetTiles {
    /** Where the setting is kept. Its methods block. */
    public interface Store {
        Optional<TileSetting> read();

        /** Null turns the tiles off. */
        void write(@Nullable TileSetting setting);
    }

    private final Store store;
    private final Map<String, String> environment;
    private final Path cache;
    private final Loop loop;
    private final List<MapView> maps = new ArrayList<>();
    private @Nullable TileSetting setting;
    private @Nullable TileSource source;

    public StreetTiles(Store store, Map<String, String> environment, Path cache, Loop loop) {
        this.store = store;
        this.environment = environment;
        this.cache = cache;
        this.loop = loop;
    }

    /** Has a map show these tiles from now on. The first call reads the kept setting. */
    public void showOn(MapView map) {
        if (maps.isEmpty()) {
            restore();
        }
        maps.add(map);
        map.setStreets(source);
    }

    public Optional<TileSetting> setting() {
        return Optional.ofNullable(setting);
    }

    /**
     * Checks the tiles, keeps the setting and shows them. Null turns them off. An address that holds a key is shown but
     * not kept.
     */
    public CompletableFuture<Optional<TileSource>> choose(@Nullable TileSetting chosen) {
        return CompletableFuture.supplyAsync(
                        () -> Optional.ofNullable(chosen).map(given -> given.open(environment, cache)))
                .thenCompose(opened -> (opened.orElse(null) instanceof StreetTileSource server
                                ? server.check()
                                : Futures.done())
                        .thenRunAsync(() -> keep(chosen))
                        .thenApplyAsync(
                                kept -> {
                                    show(chosen, opened.orElse(null));
                                    return opened;
                                },
                                loop));
    }

    private void keep(@Nullable TileSetting chosen) {
        if (chosen == null || !chosen.holdsKey()) {
            store.write(chosen);
        }
    }

    /** If the kept tiles cannot be opened, as when their file has moved, the maps say why. */
    private void restore() {
        loop.when(
                CompletableFuture.supplyAsync(store::read),
                kept -> kept.ifPresent(found -> loop.when(
                        CompletableFuture.supplyAsync(() -> found.open(environment, cache)),
                        opened -> show(found, opened),
                        failure -> show(found, TileSource.unavailable(Futures.message(failure))))),
                failure -> show(null, TileSource.unavailable(Futures.message(failure))));
    }

    private void show(@Nullable TileSetting chosen, @Nullable TileSource opened) {
        setting = chosen;
        source = opened;
        maps.forEach(map -> map.setStreets(opened));
    }
}
