package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.MapFrame;
import dev.muster.console.widget.SearchResult;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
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

public final class MapScreen implements Screen {
    private static final int MAX_HOTTEST = 50;

    private final ScreenContext context;
    private final MapViewModel model;
    private final CellViewModel cell;
    private final MapView map;
    private final Runnable updateMap;
    private final StatCard sharing = new StatCard("sharing", "");
    private final StatusLabel filterProblem = Widgets.withId("filter-problem", new StatusLabel());
    private final DataTable<UserHeatmap.MapCell> hottest;
    private final CellPanel cellPanel;
    private final ForecastPanel forecast;
    private final Region root;

    public MapScreen(ScreenContext context) {
        this.context = context;
        ActionButtons buttons = context.buttons();
        SegmentedControl<MapMetric> metrics =
                new SegmentedControl<>(buttons, Icon.MAP, List.of(MapMetric.values()), Formats::label);
        model = new MapViewModel(context.sharedFeeds(), context.basemap(), metrics.chosen());
        cell = new CellViewModel(context.sharedFeeds());
        map = Widgets.withId("map", new MapView(context.basemap(), UserHeatmap.SCALE));
        map.setOnPick(cell::pick);
        updateMap = UserHeatmap.bind(map, model::shapes);
        hottest = new DataTable<>(
                "hottest",
                "Hottest",
                buttons,
                mapCell -> mapCell.cell().geohash(),
                List.of(
                        Column.link("Cell", 60, mapCell -> mapCell.cell().geohash(), this::zoomTo),
                        Column.text("Near", 104, mapCell -> model.nearestCity(UserHeatmap.bounds(mapCell.cell()))),
                        Column.text("Policy", 60, model::mode),
                        Column.figure(
                                "Value",
                                64,
                                mapCell -> metrics.chosen().get().valueIn(mapCell),
                                value ->
                                        metrics.chosen().get().isRate() ? Formats.rate(value) : Formats.count(value))));
        hottest.setOnOpen(this::zoomTo);
        hottest.setLimit(MAX_HOTTEST);
        forecast = new ForecastPanel(buttons, cell);
        cellPanel = new CellPanel(buttons, context.dialogs(), cell, forecast, model::nearestCity);
        filterProblem.setWrapText(true);
        filterProblem.setMinHeight(Region.USE_PREF_SIZE);
        MapFrame framed = new MapFrame(
                map, buttons, "A city, a venue, or lat, lon", model::search, this::zoomTo, model::describe);
        root = Widgets.vbox(
                toolbar(metrics),
                filterProblem,
                Widgets.growing(Widgets.columns(List.of(67, 33), framed, Widgets.vbox(sharing, cellPanel, hottest))),
                forecast);
        Widgets.runNowAndOnChange(
                () -> {
                    map.setScale(metrics.chosen().get().scale());
                    hottest.setTitleOfLastColumn(metrics.chosen().get().isRate() ? "Per s" : "Users");
                    refresh();
                },
                metrics.chosen(),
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
        sharing.setTitle(model.headline());
        sharing.show(model.sharing(), model.note());
        hottest.show(model.hottest(), model.whyNoCells());
        cellPanel.refresh();
        forecast.refresh();
        filterProblem.show(new Status(Tone.WARNING, model.filterProblem()));
        Widgets.setShown(filterProblem, !model.filterProblem().isEmpty());
        Widgets.setShown(sharing, !cell.isPicked());
        Widgets.setShown(cellPanel, cell.isPicked());
        Widgets.setShown(hottest, !forecast.open().get());
        VBox.setVgrow(cellPanel, forecast.open().get() ? Priority.ALWAYS : Priority.NEVER);
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.policies(), model.riders(), cell.feed());
    }

    /** Zooms to the cell with this geohash, and selects it. */
    @Override
    public void navigateTo(String id) {
        if (!id.isEmpty()) {
            zoomTo(new UserHeatmap.MapCell(Heatmap.Cell.of(id, CellLoad.NONE), false));
        }
    }

    @Override
    public String selection() {
        return cell.geohash();
    }

    @Override
    public void openLink(String id) {
        if (!id.matches("[0-9b-hjkmnp-z]{0,12}")) {
            throw Refusal.badInput("The link names a cell that is not a geohash.");
        }
        navigateTo(id);
    }

    private Region toolbar(SegmentedControl<MapMetric> metrics) {
        ActionButtons buttons = context.buttons();
        MapDialogs dialogs = new MapDialogs(
                context.dialogs(),
                context.actions(),
                context.basemap(),
                context.sharedFeeds().loop(),
                model,
                map);
        TextField filter = Widgets.field("ecql", "ECQL, such as users > 100 AND policy = 'cell'");
        HBox.setHgrow(filter, Priority.ALWAYS);
        filter.setOnAction(event -> Futures.onSuccess(model.filter(filter.getText()), applied -> refresh()));
        BiFunction<String, Runnable, Button> export = (format, form) -> {
            Button button = buttons.create(Action.show("Export the map as " + format, Icon.EXPORT, form), Css.FLAT);
            button.setText(format);
            return button;
        };
        return Widgets.hbox(
                metrics,
                filter,
                new HBox(
                        buttons.create(Action.show("Overlay…", Icon.IMPORT, dialogs::chooseOverlay), Css.FLAT),
                        buttons.create(Action.show("Streets…", Icon.STREETS, dialogs::chooseStreets), Css.FLAT),
                        export.apply("GeoJSON", dialogs::exportGeoJson),
                        export.apply("CSV", dialogs::exportCsv),
                        export.apply("PNG", dialogs::exportPng)));
    }

    private void zoomTo(UserHeatmap.MapCell mapCell) {
        zoomTo(new SearchResult("", UserHeatmap.bounds(mapCell.cell()), true));
    }

    private void zoomTo(SearchResult result) {
        map.show(result.viewBounds());
        if (result.isPoint()) {
            cell.pick(result.bounds());
        }
    }
}
