package dev.muster.console.screen.map;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.RiderHexagons;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.SearchResult;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.BadMapInput;
import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.FeatureTable;
import dev.muster.maps.HeatShape;
import dev.muster.maps.Overlay;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;

/** The map's data: the cells that pass its filter, the city nearest to each, and the search for places. */
final class MapViewModel {
    private static final int MAX_CACHED_NAMES = 5_000;
    private static final int MAX_VENUE_RESULTS = 5;

    private final SharedFeeds sharedFeeds;
    private final CompletableFuture<Basemap> basemap;
    private final ReadOnlyObjectProperty<MapMetric> metric;
    private final Feed<PolicyList> policies;
    private final RiderHexagons riders;
    private final FeatureTable<UserHeatmap.MapCell> features;
    private final Cache<Bounds, String> cityNames = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_NAMES)
            .executor(Runnable::run)
            .build();
    private Predicate<UserHeatmap.MapCell> filter = any -> true;
    private String filterText = "";
    private String filterProblem = "";

    /** Volatile because the search box reads it on a background thread. */
    private volatile Overlay overlay = Overlay.NONE;

    MapViewModel(
            SharedFeeds sharedFeeds, CompletableFuture<Basemap> basemap, ReadOnlyObjectProperty<MapMetric> metric) {
        this.sharedFeeds = sharedFeeds;
        this.basemap = basemap;
        this.metric = metric;
        riders = new RiderHexagons(sharedFeeds);
        metric.addListener((shown, before, latest) -> riders.stop());
        policies = new Feed<>(sharedFeeds.loop());
        policies.setQuery(sharedFeeds.inspector()::policies);
        features = new FeatureTable<>(
                mapCell -> UserHeatmap.bounds(mapCell.cell()),
                List.of(
                        new FeatureTable.Attribute<>(
                                "cell", mapCell -> mapCell.cell().geohash()),
                        new FeatureTable.Attribute<>(
                                "users", mapCell -> mapCell.cell().load().users()),
                        new FeatureTable.Attribute<>(
                                "publishes", mapCell -> mapCell.cell().load().publishes()),
                        new FeatureTable.Attribute<>(
                                "deliveries", mapCell -> mapCell.cell().load().deliveries()),
                        new FeatureTable.Attribute<>(
                                "pushes", mapCell -> mapCell.cell().load().pushes()),
                        new FeatureTable.Attribute<>("policy", this::mode)));
    }

    Feed<PolicyList> policies() {
        return policies;
    }

    Feed<RiderQueries.Hexagons> riders() {
        return riders.feed();
    }

    List<HeatShape> shapes(double pixelsPerDegree) {
        if (metric.get() == MapMetric.RIDERS) {
            return riders.shapes(pixelsPerDegree);
        }
        return filteredCells(pixelsPerDegree).stream()
                .filter(mapCell -> !mapCell.diffuse())
                .map(mapCell -> mapCell.shape(metric.get().valueIn(mapCell)))
                .toList();
    }

    /**
     * Returns the cells at the finest precision that the nodes report, so that tables and exports do not depend on the
     * zoom.
     */
    List<UserHeatmap.MapCell> cells() {
        return filteredCells(Double.MAX_VALUE).stream()
                .filter(mapCell -> !mapCell.diffuse())
                .toList();
    }

    List<UserHeatmap.MapCell> hottest() {
        return cells().stream()
                .sorted(Comparator.comparingDouble(mapCell -> -metric.get().valueIn(mapCell)))
                .toList();
    }

    FeatureTable<UserHeatmap.MapCell> features() {
        return features;
    }

    /**
     * Applies an ECQL filter. If it is invalid, the previous filter stays in force and {@link #filterProblem} says why;
     * the future does not fail.
     */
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
                        sharedFeeds.loop())
                .thenRun(() -> {});
    }

    String filterProblem() {
        return filterProblem;
    }

    String mode(UserHeatmap.MapCell mapCell) {
        return policies.value()
                .map(list -> list.policyOf(mapCell.cell().geohash()).mode().word())
                .orElse(Formats.UNKNOWN);
    }

    String headline() {
        return metric.get() == MapMetric.RIDERS ? "Riders in the hexagons drawn" : "Users sharing a position";
    }

    String sharing() {
        if (metric.get() == MapMetric.RIDERS) {
            return Formats.count(riders().value()
                    .map(read -> read.hexagons().stream()
                            .mapToLong(RiderQueries.Hexagon::riders)
                            .sum())
                    .orElse(null));
        }
        return Formats.count(
                sharedFeeds.load().map(load -> load.totals().sharing()).orElse(null));
    }

    String note() {
        if (metric.get() == MapMetric.RIDERS) {
            return riders().state().get().problem().orElse("A hexagon needs " + Heatmap.MIN_USERS + " online riders.");
        }
        return sharedFeeds.load().isEmpty()
                ? sharedFeeds.whyNoLoad()
                : "Click any place for its cell, policy and forecast.";
    }

    String whyNoCells() {
        return sharedFeeds.load().isEmpty()
                ? sharedFeeds.whyNoLoad()
                : UserHeatmap.whyWithheld(sharedFeeds)
                        .orElse(
                                filterText.isEmpty()
                                        ? "No cell has " + Heatmap.MIN_USERS
                                                + " users yet. A user counts once they turn sharing on and send a location."
                                        : "No cell passes the filter. Empty it, and press Enter.");
    }

    String nearestCity(Bounds box) {

        return SearchResult.gazetteer(basemap)
                .map(gazetteer -> cityNames.get(box, any -> gazetteer.nameFor(box)))
                .orElse(Formats.UNKNOWN);
    }

    String describe(HeatShape shape) {
        return (metric.get() == MapMetric.RIDERS
                        ? RiderHexagons.describe(shape)
                        : metric.get().format(shape.value()) + " in cell " + shape.name())
                + ", near " + nearestCity(shape.bounds());
    }

    void setOverlay(Overlay latest) {
        overlay = latest;
    }

    /** Returns the matching overlay features, followed by cities or coordinates. */
    List<SearchResult> search(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        Stream<SearchResult> venues = overlay.features().stream()
                .filter(feature -> !wanted.isEmpty()
                        && feature.name().toLowerCase(Locale.ROOT).contains(wanted))
                .limit(MAX_VENUE_RESULTS)
                .map(feature -> new SearchResult(feature.name(), feature.bounds(), true));
        return Stream.concat(venues, SearchResult.search(text, basemap).stream())
                .toList();
    }

    private List<UserHeatmap.MapCell> filteredCells(double pixelsPerDegree) {
        try {
            return UserHeatmap.cells(sharedFeeds, pixelsPerDegree).stream()
                    .filter(filter)
                    .toList();
        } catch (BadMapInput e) {
            filterProblem = Futures.message(e);
            return List.of();
        }
    }
}
