package dev.muster.console.screen.map;

import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.screen.UserHeatmap.MapCell;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.maps.BadMapInput;
import dev.muster.maps.FeatureTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ECQL filter on the map's cells, and the attributes that it and the exports know them by. */
final class CellFilter {
    /** {@code onCounts} is null if the filter names an attribute that cells without rates do not have. */
    private record Parsed(
            Predicate<MapCell> onRates, @Nullable Predicate<MapCell> onCounts) {}

    private final Loop loop;
    private final FeatureTable<MapCell> withRates;
    private final FeatureTable<MapCell> countsOnly;
    private Optional<Parsed> parsed = Optional.empty();
    private String typingProblem = "";
    private String applyingProblem = "";

    CellFilter(Loop loop, Function<MapCell, String> policy) {
        this.loop = loop;
        List<FeatureTable.Attribute<MapCell>> counts = List.of(
                new FeatureTable.Attribute<>("cell", mapCell -> mapCell.cell().geohash()),
                attribute("users", CellLoad::users));
        List<FeatureTable.Attribute<MapCell>> rates = List.of(
                attribute("publishes", CellLoad::publishes),
                attribute("deliveries", CellLoad::deliveries),
                attribute("pushes", CellLoad::pushes));
        List<FeatureTable.Attribute<MapCell>> policies = List.of(new FeatureTable.Attribute<>("policy", policy::apply));
        countsOnly = table(Stream.of(counts, policies));
        withRates = table(Stream.of(counts, rates, policies));
    }

    /** If the text is invalid, the previous filter stays in force and {@link #problem} says why. The future does not fail. */
    CompletableFuture<Void> apply(String ecql) {
        return CompletableFuture.supplyAsync(() -> ecql.isBlank() ? Optional.<Parsed>empty() : Optional.of(parse(ecql)))
                .handleAsync(
                        (latest, failure) -> {
                            typingProblem = failure == null ? "" : Futures.message(failure);
                            parsed = failure == null ? latest : parsed;
                            return ecql;
                        },
                        loop)
                .thenRun(() -> {});
    }

    boolean isSet() {
        return parsed.isPresent();
    }

    /** Empty if there is none. */
    String problem() {
        return typingProblem.isEmpty() ? applyingProblem : typingProblem;
    }

    FeatureTable<MapCell> features(UserHeatmap heatmap) {
        return heatmap.hasRates() ? withRates : countsOnly;
    }

    List<MapCell> passing(UserHeatmap heatmap) {
        applyingProblem = "";
        if (parsed.isEmpty()) {
            return heatmap.cells();
        }
        Predicate<MapCell> test =
                heatmap.hasRates() ? parsed.get().onRates() : parsed.get().onCounts();
        if (test == null) {
            applyingProblem = "The filter is off in this view: only users are counted in small cells and past ones.";
            return heatmap.cells();
        }
        try {
            return heatmap.cells().stream().filter(test).toList();
        } catch (BadMapInput e) {
            applyingProblem = Futures.message(e);
            return List.of();
        }
    }

    private Parsed parse(String ecql) {
        Predicate<MapCell> onRates = withRates.filter(ecql);
        try {
            return new Parsed(onRates, countsOnly.filter(ecql));
        } catch (BadMapInput namesARate) {
            return new Parsed(onRates, null);
        }
    }

    private static FeatureTable<MapCell> table(Stream<List<FeatureTable.Attribute<MapCell>>> attributes) {
        return new FeatureTable<>(
                mapCell -> UserHeatmap.bounds(mapCell.cell()),
                attributes.flatMap(List::stream).toList());
    }

    private static FeatureTable.Attribute<MapCell> attribute(String name, Function<CellLoad, Object> figure) {
        return new FeatureTable.Attribute<>(
                name, mapCell -> figure.apply(mapCell.cell().load()));
    }
}
