package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Spot;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.MapFrame;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Switch;
import dev.muster.console.widget.Table;
import dev.muster.core.loop.Futures;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.function.BiFunction;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class MapScreenView implements Screen {
    private final Context context;
    private final MapViewModel model;
    private final CellViewModel cell;
    private final MapView map;
    private final Runnable updateMap;
    private final Stat sharing = new Stat("sharing", "");
    private final StatusLabel filterProblem = Parts.named("filter-problem", new StatusLabel());
    private final Table<Heat.Patch> hottest;
    private final CellPanel cellPanel;
    private final ForecastPanel forecast;
    private final Region root;

    public MapScreenView(Context context) {
        this.context = context;
        Buttons buttons = context.buttons();
        Switch<Layer> layers = new Switch<>(buttons, Icon.MAP, List.of(Layer.values()), Words::of);
        model = new MapViewModel(context.live(), context.atlas(), layers.chosen());
        cell = new CellViewModel(context.live());
        map = Parts.named("map", new MapView(context.atlas(), Heat.SCALE));
        map.setOnPick(cell::pick);
        updateMap = Heat.feed(map, model::tiles);
        hottest = new Table<>(
                "hottest",
                "Hottest",
                buttons,
                patch -> patch.cell().geohash(),
                List.of(
                        Column.link("Cell", 60, patch -> patch.cell().geohash(), this::visit),
                        Column.text("Near", 104, patch -> model.near(Heat.bounds(patch.cell()))),
                        Column.text("Policy", 60, model::mode),
                        Column.figure(
                                "Value",
                                64,
                                patch -> layers.chosen().get().of(patch),
                                value -> layers.chosen().get().isRate() ? Words.rate(value) : Words.count(value))));
        hottest.setOnOpen(this::visit);
        forecast = new ForecastPanel(buttons, cell);
        cellPanel = new CellPanel(context, cell, forecast, model::near);
        filterProblem.setWrapText(true);
        filterProblem.setMinHeight(Region.USE_PREF_SIZE);
        MapFrame framed =
                new MapFrame(map, buttons, "A city, a venue, or lat, lon", model::search, this::visit, model::describe);
        root = Parts.stack(
                toolbar(layers),
                filterProblem,
                Parts.growing(Parts.columns(List.of(67, 33), framed, Parts.stack(sharing, cellPanel, hottest))),
                forecast);
        Parts.watch(
                () -> {
                    map.setScale(layers.chosen().get().scale());
                    hottest.setTitleOfLastColumn(layers.chosen().get().isRate() ? "Per s" : "Users");
                    refresh();
                },
                layers.chosen(),
                forecast.open());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        updateMap.run();
        map.setChosen(cell.bounds().orElse(null));
        sharing.rename(model.headline());
        sharing.show(model.sharing(), model.note());
        hottest.show(model.hottest(), model.whyNoCells());
        cellPanel.refresh();
        forecast.refresh();
        filterProblem.show(new Status(Tone.WARNING, model.filterProblem()));
        Parts.show(filterProblem, !model.filterProblem().isEmpty());
        Parts.show(sharing, !cell.isPicked());
        Parts.show(cellPanel, cell.isPicked());
        Parts.show(hottest, !forecast.open().get());
        VBox.setVgrow(cellPanel, forecast.open().get() ? Priority.ALWAYS : Priority.NEVER);
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.policies(), model.riders(), cell.feed());
    }

    /** To a geohash. */
    @Override
    public void turnTo(String id) {
        if (!id.isEmpty()) {
            visit(new Heat.Patch(Heatmap.Cell.of(id, CellLoad.NONE), false));
        }
    }

    private Region toolbar(Switch<Layer> layers) {
        Buttons buttons = context.buttons();
        MapForms forms = new MapForms(context, model, map);
        TextField filter = Parts.field("ecql", "ECQL, such as users > 100 AND policy = 'cell'");
        HBox.setHgrow(filter, Priority.ALWAYS);
        filter.setOnAction(
                event -> Futures.when(model.filter(filter.getText()), applied -> refresh(), neverFails -> {}));
        BiFunction<String, Runnable, Button> export = (format, form) -> {
            Button button = buttons.of(Action.show("Export the map as " + format, Icon.EXPORT, form), Css.FLAT);
            button.setText(format);
            return button;
        };
        return Parts.line(
                layers,
                filter,
                new HBox(
                        buttons.of(Action.show("Overlay…", Icon.IMPORT, forms::overlay), Css.FLAT),
                        buttons.of(Action.show("Streets…", Icon.STREETS, forms::streets), Css.FLAT),
                        export.apply("GeoJSON", forms::exportGeoJson),
                        export.apply("CSV", forms::exportCsv),
                        export.apply("PNG", forms::exportPng)));
    }

    private void visit(Heat.Patch patch) {
        visit(new Spot("", Heat.bounds(patch.cell()), true));
    }

    private void visit(Spot spot) {
        map.show(spot.surroundings());
        if (spot.exact()) {
            cell.pick(spot.bounds());
        }
    }
}
