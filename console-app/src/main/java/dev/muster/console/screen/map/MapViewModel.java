package dev.muster.console.screen.map;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.screen.LiveHeat;
import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.RiderHexagons;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.SearchResult;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PolicyList;
import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.FeatureTable;
import dev.muster.maps.HeatScale;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapOutline;
import dev.muster.maps.Overlay;
import dev.muster.styles.Tone;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;

/** What the map draws for its layer, view and moment, and what the table and the tooltip say of it. */
final class MapViewModel {
    private static final int MAX_CACHED_NAMES = 5_000;
    private static final int MAX_VENUE_RESULTS = 5;

    /** A drawn cell or hexagon. {@code focus} is where most of those in it are. */
    record Drawn(HeatShape shape, Bounds focus) {}

    private final SharedFeeds sharedFeeds;
    private final CompletableFuture<Basemap> basemap;
    private final ReadOnlyObjectProperty<MapMetric> metric;
    private final Feed<PolicyList> policies;
    private final LiveHeat live;
    private final ReplayViewModel replay;
    private final RiderHexagons riders;
    private final CellFilter filter;
    private final Cache<Bounds, String> placeNames = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_NAMES)
            .executor(Runnable::run)
            .build();
    private MapArea view = new MapArea(Bounds.INHABITED, 0);
    private UserHeatmap heatmap = new UserHeatmap(1, List.of(), true, "");
    private List<Drawn> drawn = List.of();

    /** Volatile because the search box reads it on a background thread. */
    private volatile Overlay overlay = Overlay.NONE;

    MapViewModel(
            SharedFeeds sharedFeeds,
            CompletableFuture<Basemap> basemap,
            ReadOnlyObjectProperty<MapMetric> metric,
            ReplayViewModel replay) {
        this.sharedFeeds = sharedFeeds;
        this.basemap = basemap;
        this.metric = metric;
        this.replay = replay;
        live = new LiveHeat(sharedFeeds);
        riders = new RiderHexagons(sharedFeeds);
        metric.addListener((shown, before, latest) -> riders.stop());
        policies = new Feed<>(sharedFeeds.loop());
        policies.setQuery(sharedFeeds.inspector()::policies);
        filter = new CellFilter(
                sharedFeeds.loop(), mapCell -> mode(mapCell.cell().geohash()));
    }

    List<Feed<?>> feeds() {
        return List.of(policies, live.feed(), riders.feed(), replay.feed());
    }

    CellFilter filter() {
        return filter;
    }

    /** Works out what to draw in this view. Everything else here describes the result. */
    void update(MapArea latest) {
        view = latest;
        if (metric.get() == MapMetric.RIDERS) {
            live.stop();
            drawn = riders.shapes(view.pixelsPerDegree()).stream()
                    .map(shape -> new Drawn(shape, shape.bounds()))
                    .toList();
            return;
        }
        Optional<UserHeatmap> past = replay.heatmap(view);
        past.ifPresent(any -> live.stop());
        heatmap = past.orElseGet(() -> metric.get().isRate() ? live.withRates(view) : live.users(view));
        drawn = filter.passing(heatmap).stream()
                .map(mapCell -> new Drawn(mapCell.shape(metric.get().valueIn(mapCell)), mapCell.focus()))
                .toList();
    }

    List<HeatShape> shapes() {
        return drawn.stream().map(Drawn::shape).toList();
    }

    /** Highest first. */
    List<Drawn> inView() {
        return drawn.stream()
                .filter(each -> each.shape().bounds().intersects(view.bounds()))
                .sorted(Comparator.comparingDouble(each -> -each.shape().value()))
                .toList();
    }

    /** Policies are known only for the present, and do not apply to riders. */
    boolean showsPolicies() {
        return metric.get() != MapMetric.RIDERS && replay.shown().get().isEmpty();
    }

    List<MapOutline> outlines() {
        return policies.value()
                .filter(any -> showsPolicies())
                .map(list -> new CellPolicies(list).outlines(view))
                .orElse(List.of());
    }

    String legendNote() {
        if (metric.get() == MapMetric.RIDERS) {
            return riders.legendNote();
        }
        return heatmap.legendNote();
    }

    /** Returns a scale from the lowest value in view to the highest. */
    Optional<HeatScale> fittedScale() {
        DoubleSummaryStatistics values =
                inView().stream().mapToDouble(each -> each.shape().value()).summaryStatistics();
        return Optional.of(new HeatScale(
                        (long) values.getMin(),
                        (long) Math.ceil(values.getMax()),
                        metric.get().scale().unit()))
                .filter(any -> values.getCount() > 0);
    }

    /** Returns the cells in view to export. Those of a wide view are split into the cells that have policies. */
    List<UserHeatmap.MapCell> cells() {
        return filter.passing(exported()).stream()
                .filter(mapCell -> UserHeatmap.bounds(mapCell.cell()).intersects(view.bounds()))
                .toList();
    }

    /** Returns the columns of {@link #cells}. */
    FeatureTable<UserHeatmap.MapCell> features() {
        return filter.features(exported());
    }

    Status freshness() {
        if (replay.shown().get().isPresent()) {
            return new Status(Tone.NEUTRAL, "Replay: not live");
        }
        Status ofRiders = Status.of(riders.feed().state().get(), any -> Optional.empty());
        Status ofFleet = Status.ofFleet(sharedFeeds);
        if (ofRiders.tone() == Tone.WARNING || ofRiders.tone() == Tone.ERROR) {
            return ofRiders;
        }
        return ofFleet.tone() == Tone.GOOD ? live.shortfall().orElse(ofFleet) : ofFleet;
    }

    String mode(String geohash) {
        return policyOf(geohash).map(policy -> policy.mode().word()).orElse(Formats.UNKNOWN);
    }

    String headline() {
        return metric.get() == MapMetric.RIDERS
                ? "Riders in the hexagons in view"
                : showsPolicies() ? "Users sharing a position" : "Users in the recorded cells in view";
    }

    String total() {
        if (showsPolicies()) {
            return Formats.count(
                    sharedFeeds.load().map(load -> load.totals().sharing()).orElse(null));
        }
        boolean known =
                metric.get() != MapMetric.RIDERS || riders.feed().value().isPresent();
        return known
                ? Formats.count(Math.round(inView().stream()
                        .mapToDouble(each -> each.shape().value())
                        .sum()))
                : Formats.UNKNOWN;
    }

    String note() {
        if (metric.get() == MapMetric.RIDERS) {
            return riders.feed().state().get().problem().orElse("Online riders, by H3 hexagon.");
        } else if (!showsPolicies()) {
            return "Press Live to come back to the present.";
        }
        return sharedFeeds.load().isEmpty() ? sharedFeeds.whyNoLoad() : "Click any place for its policy and forecast.";
    }

    String whyNoCells() {
        if (metric.get() == MapMetric.RIDERS) {
            return riders.feed()
                    .state()
                    .get()
                    .problem()
                    .orElse("No hexagon in view has " + Heatmap.MIN_USERS + " online riders.");
        } else if (!showsPolicies()) {
            return "No cell in view was among the busiest then.";
        } else if (sharedFeeds.load().isEmpty()) {
            return sharedFeeds.whyNoLoad();
        } else if (live.shortfall().isPresent()) {
            return live.shortfall().get().text();
        } else if (filter.isSet()) {
            return "No cell in view passes the filter. Empty it, and press Enter.";
        }
        boolean anybody = sharedFeeds.load().get().totals().sharing() >= Heatmap.MIN_USERS;
        return live.whyWithheld()
                .orElse(
                        anybody
                                ? "No cell in view has " + Heatmap.MIN_USERS + " users. Zoom out for larger cells."
                                : "No cell has " + Heatmap.MIN_USERS
                                        + " users yet. A user counts once they turn sharing on and send a location.");
    }

    String placeName(Bounds box) {
        return SearchResult.gazetteer(basemap)
                .map(gazetteer -> placeNames.get(box, gazetteer::nameFor))
                .orElse(Formats.UNKNOWN);
    }

    /** Returns a tooltip's lines. */
    String describe(HeatShape shape) {
        Bounds focus = drawn.stream()
                .filter(each -> each.shape().name().equals(shape.name()))
                .map(Drawn::focus)
                .findFirst()
                .orElse(shape.bounds());
        String policy = policyOf(shape.name())
                .map(known -> "\nPolicy: " + known.words())
                .orElse("");
        return metric.get().format(shape.value()) + "\nNear " + placeName(focus) + "\n"
                + (metric.get() == MapMetric.RIDERS ? "Hexagon " : "Cell ") + shape.name() + policy;
    }

    void setOverlay(Overlay latest) {
        overlay = latest;
    }

    /** Returns the matching overlay features, followed by places or coordinates. */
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

    private Optional<CellPolicy> policyOf(String geohash) {
        return policies.value().filter(any -> showsPolicies()).map(list -> new CellPolicies(list).of(geohash));
    }

    private UserHeatmap exported() {
        return heatmap.hasRates() || metric.get() == MapMetric.RIDERS ? live.finestWithRates(view) : heatmap;
    }
}
