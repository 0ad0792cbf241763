package dev.muster.console.screen.riders;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.RiderHexagons;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ZoneLayer;
import dev.muster.console.widget.MapFrame;
import dev.muster.console.widget.SearchResult;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapMarker;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** The map beside the lists: riders by hexagon, the zones, and the nearest riders to the chosen point. */
final class RidersMap {
    private static final double CITY_KILOMETERS = 5;
    private static final double ZONE_KILOMETERS = 2;

    /** Riders who appear later than this no longer move the map. */
    private static final Duration CENTRES_FOR = ofSeconds(8);

    private final RidersViewModel model;
    private final SharedFeeds sharedFeeds;
    private final RiderHexagons hexagons;
    private final ZoneLayer zones;
    private final MapView map;
    private final MapFrame root;
    private final Label problem = Widgets.withId("no-places", Widgets.paragraph("", Css.FLOATING));
    private final Runnable onPick;
    private @Nullable Instant firstRead;
    private boolean positioned;

    RidersMap(ScreenContext context, RidersViewModel model, Runnable onPick) {
        this.model = model;
        this.onPick = onPick;
        sharedFeeds = context.sharedFeeds();
        hexagons = new RiderHexagons(sharedFeeds);
        zones = new ZoneLayer(sharedFeeds);
        map = Widgets.withId("map", new MapView(context.basemap(), RiderHexagons.SCALE));
        map.setOnPick(this::pick);
        context.streets().showOn(map);
        root = new MapFrame(
                map,
                context.buttons(),
                "A place, or lat, lon",
                text -> SearchResult.search(text, context.basemap()),
                result -> {
                    map.flyTo(result.viewBounds());
                    pick(result.bounds());
                },
                RiderHexagons::describe);
        root.getChildren().add(problem);
        map.pixelsPerDegreeProperty().addListener((zoom, before, latest) -> map.setShapes(shapes()));
        MapArea.onSettled(map, this::refresh);
    }

    Region root() {
        return root;
    }

    List<Feed<?>> feeds() {
        return List.of(hexagons.feed(), zones.feed());
    }

    void refresh() {
        map.setShapes(shapes());
        centreAtFirst();
        zones.update(MapArea.of(map));
        map.setZones(zones.shapes(Optional.ofNullable(model.filter().zone())));
        map.setLegendNote(zones.legendNote(hexagons.legendNote()));
        map.setMarkers(Stream.concat(
                        model.point().stream().map(point -> new MapMarker("+", point)),
                        model.nearest().stream()
                                .map(row -> new MapMarker(
                                        Integer.toString(row.rank()),
                                        RiderHexagons.point(row.rider().position()))))
                .toList());
        problem.setText(hexagons.feed().state().get().problem().orElse(""));
        Widgets.setShown(problem, !problem.getText().isEmpty());
    }

    /** Flies to the filter's zone. If it cannot be read, the map stays, and the list says why. */
    void showZone() {
        ZoneName zone = model.filter().zone();
        if (zone == null) {
            return;
        }
        positioned = true;
        CompletableFuture<Optional<Bounds>> found = zones.zones().stream()
                .filter(seen -> seen.name().equals(zone))
                .findFirst()
                .map(seen -> completedFuture(Optional.of(seen.shape().bounds())))
                .orElseGet(() -> zones.locate(zone));
        sharedFeeds
                .loop()
                .when(
                        found,
                        bounds -> bounds.filter(
                                        any -> zone.equals(model.filter().zone()))
                                .ifPresent(box -> map.flyTo(box.padded(ZONE_KILOMETERS))),
                        failure -> refresh());
    }

    private List<HeatShape> shapes() {
        return hexagons.shapes(positioned ? map.pixelsPerDegreeProperty().get() : Double.MAX_VALUE);
    }

    /** Centres the map on the hexagon with the most riders, unless the user has already chosen a place. */
    private void centreAtFirst() {
        if (positioned || hexagons.feed().value().isEmpty()) {
            return;
        }
        firstRead = requireNonNullElse(firstRead, sharedFeeds.now());
        Optional<RiderQueries.Hexagon> fullest = hexagons.hexagons().stream().findFirst();
        fullest.ifPresent(
                hexagon -> map.show(RiderHexagons.shape(hexagon).bounds().padded(CITY_KILOMETERS)));
        positioned = fullest.isPresent() || model.since(firstRead).compareTo(CENTRES_FOR) > 0;
    }

    private void pick(Bounds point) {
        positioned = true;
        model.pick(point);
        onPick.run();
    }
}
