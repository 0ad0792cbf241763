package dev.muster.console.screen.map;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Spot;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.RiderHexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Atlas;
import dev.muster.maps.BadMapInput;
import dev.muster.maps.Bounds;
import dev.muster.maps.FeatureTable;
import dev.muster.maps.Overlay;
import dev.muster.maps.Tile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;

/** The cells at the map's zoom that pass its filter, and the places that they are known by. */
final class MapViewModel {
    private static final int HOTTEST = 50;
    private static final int MAX_NAMES = 5_000;
    private static final int MOST_VENUES_OFFERED = 5;

    private final Live live;
    private final CompletableFuture<Atlas> atlas;
    private final ReadOnlyObjectProperty<Layer> layer;
    private final Feed<PolicyList> policies;
    private final RiderHexes riders;
    private final FeatureTable<Heat.Patch> features;
    private final Map<Bounds, String> names = new HashMap<>();
    private Predicate<Heat.Patch> filter = any -> true;
    private String filterText = "";
    private String filterProblem = "";

    /** Read by the search's own thread. */
    private volatile Overlay overlay = Overlay.NONE;

    MapViewModel(Live live, CompletableFuture<Atlas> atlas, ReadOnlyObjectProperty<Layer> layer) {
        this.live = live;
        this.atlas = atlas;
        this.layer = layer;
        riders = new RiderHexes(live);
        layer.addListener((shown, before, latest) -> riders.rest());
        policies = new Feed<>(live.loop());
        policies.follow(live.inspector()::policies);
        features = new FeatureTable<>(
                patch -> Heat.bounds(patch.cell()),
                List.of(
                        new FeatureTable.Attribute<>(
                                "cell", patch -> patch.cell().geohash()),
                        new FeatureTable.Attribute<>(
                                "users", patch -> patch.cell().load().users()),
                        new FeatureTable.Attribute<>(
                                "publishes", patch -> patch.cell().load().publishes()),
                        new FeatureTable.Attribute<>(
                                "deliveries", patch -> patch.cell().load().deliveries()),
                        new FeatureTable.Attribute<>(
                                "pushes", patch -> patch.cell().load().pushes()),
                        new FeatureTable.Attribute<>("policy", this::mode)));
    }

    Feed<PolicyList> policies() {
        return policies;
    }

    Feed<RiderQueries.Hexagons> riders() {
        return riders.feed();
    }

    List<Tile> tiles(double pixelsPerDegree) {
        if (layer.get() == Layer.RIDERS) {
            return riders.tiles(pixelsPerDegree);
        }
        return passing(pixelsPerDegree).stream()
                .map(patch -> patch.tile(layer.get().of(patch)))
                .toList();
    }

    /** At the finest cells that the nodes report, so that it holds still while the map is zoomed. */
    List<Heat.Patch> cells() {
        return passing(Double.MAX_VALUE).stream()
                .filter(patch -> !patch.diffuse())
                .toList();
    }

    List<Heat.Patch> hottest() {
        return cells().stream()
                .sorted(Comparator.comparingDouble(patch -> -layer.get().of(patch)))
                .limit(HOTTEST)
                .toList();
    }

    FeatureTable<Heat.Patch> features() {
        return features;
    }

    /** A filter that is refused leaves the last one in force. */
    CompletableFuture<Void> filter(String ecql) {
        return CompletableFuture.supplyAsync(() -> features.filter(ecql))
                .handleAsync(
                        (parsed, failure) -> {
                            filterProblem = failure == null ? "" : Futures.message(failure);
                            if (failure == null) {
                                filter = parsed;
                                filterText = ecql.strip();
                            }
                            return ecql;
                        },
                        live.loop())
                .thenRun(() -> {});
    }

    String filterProblem() {
        return filterProblem;
    }

    String mode(Heat.Patch patch) {
        return policies.value()
                .map(list -> list.policyOf(patch.cell().geohash()).mode().word())
                .orElse(Words.UNKNOWN);
    }

    String headline() {
        return layer.get() == Layer.RIDERS ? "Riders in the hexagons drawn" : "Users sharing a position";
    }

    String sharing() {
        if (layer.get() == Layer.RIDERS) {
            return Words.count(riders().value()
                    .map(read -> read.hexagons().stream()
                            .mapToLong(RiderQueries.Hexagon::riders)
                            .sum())
                    .orElse(null));
        }
        return Words.count(live.load().map(load -> load.totals().sharing()).orElse(null));
    }

    String note() {
        if (layer.get() == Layer.RIDERS) {
            return riders().reading()
                    .get()
                    .problem()
                    .orElse("A hexagon needs " + Heatmap.MIN_USERS + " online riders.");
        }
        return live.load().isEmpty() ? live.whyNoLoad() : "Click any place for its cell, policy and forecast.";
    }

    String whyNoCells() {
        return live.load().isEmpty()
                ? live.whyNoLoad()
                : Heat.whyWithheld(live)
                        .orElse(
                                filterText.isEmpty()
                                        ? "No cell has " + Heatmap.MIN_USERS
                                                + " users yet. A user counts once they turn sharing on and send a location."
                                        : "No cell passes the filter. Empty it, and press Enter.");
    }

    String near(Bounds box) {
        if (names.size() > MAX_NAMES) {
            names.clear();
        }
        return Spot.gazetteer(atlas)
                .map(places ->
                        names.computeIfAbsent(box, any -> places.namesake(box).name()))
                .orElse(Words.UNKNOWN);
    }

    String describe(Tile tile) {
        return (layer.get() == Layer.RIDERS
                        ? RiderHexes.describe(tile)
                        : layer.get().words(tile.value())
                                + (tile.diffuse() ? " scattered over cell " : " in cell ")
                                + tile.name())
                + ", near " + near(tile.bounds());
    }

    void setOverlay(Overlay latest) {
        overlay = latest;
    }

    /** The overlay's names come first. */
    List<Spot> search(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        Stream<Spot> venues = overlay.shapes().stream()
                .filter(shape -> !wanted.isEmpty()
                        && shape.name().toLowerCase(Locale.ROOT).contains(wanted))
                .limit(MOST_VENUES_OFFERED)
                .map(shape -> new Spot(shape.name(), shape.bounds(), true));
        return Stream.concat(venues, Spot.search(text, atlas).stream()).toList();
    }

    private List<Heat.Patch> passing(double pixelsPerDegree) {
        try {
            return Heat.patches(live, pixelsPerDegree).stream().filter(filter).toList();
        } catch (BadMapInput e) {
            filterProblem = Futures.message(e);
            return List.of();
        }
    }
}
