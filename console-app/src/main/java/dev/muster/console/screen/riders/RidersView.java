package dev.muster.console.screen.riders;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Spot;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.RiderHexes;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.MapFrame;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Switch;
import dev.muster.console.widget.Table;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import dev.muster.maps.Marker;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;

public final class RidersView implements Screen {
    private enum Listing implements WireEnum {
        ONLINE,
        NEAREST
    }

    private static final double CITY_KILOMETERS = 8;

    private final RidersViewModel model;
    private final RiderHexes hexes;
    private final MapView map;
    private final Switch<Listing> listing;
    private final Stat online = new Stat("riders-online", "Riders online");
    private final Stat queued = new Stat("riders-queued", "Pings queued");
    private final Label noPlaces = Parts.named("no-places", Parts.text("", Css.FLOATING));
    private final Table<RiderQueries.OnlineRider> listed;
    private final Table<RidersViewModel.Ranked> nearest;
    private final ActiveTimePanel activeTime;
    private final Region root;
    private boolean placed;

    public RidersView(Context context) {
        Buttons buttons = context.buttons();
        model = new RidersViewModel(context.live());
        hexes = new RiderHexes(context.live());
        activeTime = new ActiveTimePanel(context, model);
        listing = new Switch<>(buttons, Icon.RIDERS, List.of(Listing.values()), Words::of);
        listed = new Table<>(
                "riders",
                "Online riders",
                buttons,
                RiderQueries.OnlineRider::rider,
                List.of(
                        Column.text("Rider", 200, row -> row.rider().value()),
                        Column.figure("Age of fix", 88, row -> model.since(row.lastPingAt()), Words::span),
                        Column.figure(
                                "Lapses in",
                                88,
                                row -> model.since(row.onlineUntil()).negated(),
                                Words::span)));
        nearest = new Table<>(
                "nearest",
                "Nearest riders",
                buttons,
                row -> row.rider().rider(),
                List.of(
                        Column.figure("No.", 40, RidersViewModel.Ranked::rank, Words::count),
                        Column.text("Rider", 180, row -> row.rider().rider().value()),
                        Column.figure(
                                "Distance", 88, row -> row.rider().meters(), meters -> Words.count(meters) + " m"),
                        Column.figure(
                                "Age of fix", 88, row -> model.since(row.rider().lastPingAt()), Words::span)));
        follow(listed, RiderQueries.OnlineRider::rider);
        follow(nearest, row -> row.rider().rider());

        map = Parts.named("map", new MapView(context.atlas(), RiderHexes.SCALE));
        map.setOnPick(this::pick);
        MapFrame framed = new MapFrame(
                map,
                buttons,
                "A city, or lat, lon",
                text -> Spot.search(text, context.atlas()),
                this::visit,
                RiderHexes::describe);
        framed.getChildren().add(noPlaces);
        root = Parts.columns(
                List.of(56, 44),
                Parts.stack(Parts.evenColumns(online, queued), Parts.growing(framed)),
                Parts.stack(Parts.line(listing), listed, nearest, activeTime));
        Parts.watch(this::refresh, listing.chosen());
        map.pixelsPerDegreeProperty()
                .addListener((zoom, before, latest) -> map.setTiles(hexes.tiles(latest.doubleValue())));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        online.show(
                Words.count(
                        model.online().map(RiderQueries.OnlineRiders::online).orElse(null)),
                model.listedNote());
        queued.show(
                Words.count(
                        model.online().map(RiderQueries.OnlineRiders::unsaved).orElse(null)),
                "waiting for the durable store");
        Parts.show(listed, listing.chosen().get() == Listing.ONLINE);
        Parts.show(nearest, listing.chosen().get() == Listing.NEAREST);
        listed.show(model.listed(), model.whyNoneListed());
        nearest.show(model.nearest(), model.whyNoneNear());
        if (!model.hasRider() && !model.listed().isEmpty()) {
            activeTime.choose(model.listed().get(0).rider());
        }
        activeTime.refresh();
        refreshMap();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(model.feeds().stream(), Stream.of(hexes.feed())).toList();
    }

    /** It opens on the fullest cell, unless the user has gone somewhere first. */
    private void refreshMap() {
        double zoom = map.pixelsPerDegreeProperty().get();
        map.setTiles(hexes.tiles(placed ? zoom : Double.MAX_VALUE));
        if (!placed && hexes.feed().value().isPresent()) {
            placed = true;
            hexes.hexagons().stream()
                    .findFirst()
                    .ifPresent(fullest ->
                            map.show(RiderHexes.tile(fullest).bounds().roomy(CITY_KILOMETERS)));
        }
        map.setMarkers(Stream.concat(
                        model.nearest().stream()
                                .map(row -> new Marker(
                                        Integer.toString(row.rank()),
                                        RiderHexes.point(row.rider().position()))),
                        model.point().stream().map(point -> new Marker("+", point)))
                .toList());
        noPlaces.setText(hexes.feed().reading().get().problem().orElse(""));
        noPlaces.setVisible(!noPlaces.getText().isEmpty());
    }

    private <T> void follow(Table<T> table, Function<T, UserId> rider) {
        table.selected()
                .map(row -> row.map(rider))
                .addListener((selected, before, latest) -> latest.ifPresent(activeTime::choose));
    }

    private void pick(Bounds point) {
        placed = true;
        model.pick(point);
        listing.chosen().set(Listing.NEAREST);
    }

    private void visit(Spot spot) {
        map.show(spot.bounds().roomy(CITY_KILOMETERS));
        pick(spot.bounds());
    }
}
