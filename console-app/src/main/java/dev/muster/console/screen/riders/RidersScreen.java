package dev.muster.console.screen.riders;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.RiderHexagons;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.MapFrame;
import dev.muster.console.widget.SearchResult;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapMarker;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;

public final class RidersScreen implements Screen {
    private enum Listing implements WireEnum {
        ONLINE,
        NEAREST
    }

    private static final double CITY_KILOMETERS = 5;

    private final RidersViewModel model;
    private final RiderHexagons hexagons;
    private final MapView map;
    private final SegmentedControl<Listing> listing;
    private final StatCard online = new StatCard("riders-online", "Riders online");
    private final StatCard queued = new StatCard("riders-queued", "Pings queued");
    private final Label mapProblem = Widgets.withId("no-places", Widgets.text("", Css.FLOATING));
    private final DataTable<RiderQueries.OnlineRider> onlineTable;
    private final DataTable<RidersViewModel.RankedRider> nearest;
    private final ActiveTimePanel activeTime;
    private final Region root;
    private boolean positioned;

    public RidersScreen(ScreenContext context) {
        ActionButtons buttons = context.buttons();
        model = new RidersViewModel(context.sharedFeeds());
        hexagons = new RiderHexagons(context.sharedFeeds());
        activeTime = new ActiveTimePanel(
                buttons, context.dialogs(), context.sharedFeeds().loop(), context.navigator(), model);
        listing = new SegmentedControl<>(buttons, Icon.RIDERS, List.of(Listing.values()), Formats::label);
        onlineTable = new DataTable<>(
                "riders",
                "Online riders",
                buttons,
                RiderQueries.OnlineRider::rider,
                List.of(
                        Column.text("Rider", 200, row -> row.rider().value()),
                        Column.figure("Age of fix", 88, row -> model.since(row.lastPingAt()), Formats::duration),
                        Column.figure(
                                "Lapses in",
                                88,
                                row -> model.since(row.onlineUntil()).negated(),
                                Formats::duration)));
        nearest = new DataTable<>(
                "nearest",
                "Nearest riders",
                buttons,
                row -> row.rider().rider(),
                List.of(
                        Column.figure("No.", 40, RidersViewModel.RankedRider::rank, Formats::count),
                        Column.text("Rider", 180, row -> row.rider().rider().value()),
                        Column.figure(
                                "Distance", 88, row -> row.rider().meters(), meters -> Formats.count(meters) + " m"),
                        Column.figure(
                                "Age of fix", 88, row -> model.since(row.rider().lastPingAt()), Formats::duration)));
        onlineTable.setWhyNoMatch(
                "None of the riders who pinged last has that text. Type any rider's id under Active time.");
        showActiveTimeOnSelect(onlineTable, RiderQueries.OnlineRider::rider);
        showActiveTimeOnSelect(nearest, row -> row.rider().rider());

        map = Widgets.withId("map", new MapView(context.basemap(), RiderHexagons.SCALE));
        map.setOnPick(this::pick);
        context.streets().showOn(map);
        MapFrame framed = new MapFrame(
                map,
                buttons,
                "A place, or lat, lon",
                text -> SearchResult.search(text, context.basemap()),
                this::zoomTo,
                RiderHexagons::describe);
        framed.getChildren().add(mapProblem);
        root = Widgets.columns(
                List.of(56, 44),
                Widgets.vbox(Widgets.evenColumns(online, queued), Widgets.growing(framed)),
                Widgets.vbox(Widgets.hbox(listing), onlineTable, nearest, activeTime));
        Widgets.runNowAndOnChange(this::refresh, listing.chosen());
        map.pixelsPerDegreeProperty()
                .addListener((zoom, before, latest) -> map.setShapes(hexagons.shapes(latest.doubleValue())));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        online.show(
                Formats.count(
                        model.online().map(RiderQueries.OnlineRiders::online).orElse(null)),
                model.listedNote());
        queued.show(
                Formats.count(
                        model.online().map(RiderQueries.OnlineRiders::unsaved).orElse(null)),
                "waiting for the durable store");
        Widgets.setShown(onlineTable, listing.chosen().get() == Listing.ONLINE);
        Widgets.setShown(nearest, listing.chosen().get() == Listing.NEAREST);
        onlineTable.show(model.listed(), model.whyNoneListed());
        nearest.show(model.nearest(), model.whyNoneNear());
        if (model.rider().isEmpty() && !model.listed().isEmpty()) {
            activeTime.choose(model.listed().get(0).rider());
        }
        activeTime.refresh();
        refreshMap();
    }

    @Override
    public void navigateTo(String rider) {
        if (!rider.isEmpty()) {
            onlineTable.clearSelection();
            activeTime.choose(new UserId(rider));
        }
    }

    @Override
    public String selection() {
        return model.rider().map(UserId::value).orElse("");
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(model.feeds().stream(), Stream.of(hexagons.feed())).toList();
    }

    /**
     * Redraws the map. The first data also centres it on the hexagon with the most riders, unless the user has already
     * picked a point.
     */
    private void refreshMap() {
        double zoom = map.pixelsPerDegreeProperty().get();
        map.setShapes(hexagons.shapes(positioned ? zoom : Double.MAX_VALUE));
        if (!positioned && hexagons.feed().value().isPresent()) {
            positioned = true;
            hexagons.hexagons().stream()
                    .findFirst()
                    .ifPresent(fullest ->
                            map.show(RiderHexagons.shape(fullest).bounds().padded(CITY_KILOMETERS)));
        }
        map.setLegendNote(hexagons.legendNote());
        map.setMarkers(Stream.concat(
                        model.point().stream().map(point -> new MapMarker("+", point)),
                        model.nearest().stream()
                                .map(row -> new MapMarker(
                                        Integer.toString(row.rank()),
                                        RiderHexagons.point(row.rider().position()))))
                .toList());
        mapProblem.setText(hexagons.feed().state().get().problem().orElse(""));
        Widgets.setShown(mapProblem, !mapProblem.getText().isEmpty());
    }

    private <T> void showActiveTimeOnSelect(DataTable<T> table, Function<T, UserId> rider) {
        table.selected()
                .map(row -> row.map(rider))
                .addListener((selected, before, latest) -> latest.ifPresent(activeTime::choose));
    }

    private void pick(Bounds point) {
        positioned = true;
        model.pick(point);
        listing.chosen().set(Listing.NEAREST);
    }

    private void zoomTo(SearchResult result) {
        map.flyTo(result.viewBounds());
        pick(result.bounds());
    }
}
