package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.MapArea;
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
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The heatmap, with its history below it, and beside it the hottest cells in view or the selected one. */
public final class MapScreen implements Screen {
    private static final int MAX_HOTTEST = 50;
    private static final double SIDE_PIXELS = 360;
    private static final double SIDE_SHARE = 0.25;
    private static final List<String> STYLES = List.of("Grid", "Smooth");

    /** How far around a small cell to show, which is close enough for the finest cells. */
    private static final double STREET_KILOMETERS = 1.2;

    private final ScreenContext context;
    private final SegmentedControl<MapMetric> metrics;
    private final ReplayViewModel replay;
    private final MapViewModel model;
    private final CellViewModel cell;
    private final MapView map;
    private final ReplayBar replayBar;
    private final StatCard total = new StatCard("sharing", "");
    private final StatusLabel filterProblem = Widgets.withId("filter-problem", new StatusLabel());
    private final DataTable<MapViewModel.Drawn> hottest;
    private final CellPanel cellPanel;
    private final ForecastPanel forecast;
    private final ZonesPanel zones;
    private final Button fit;
    private final VBox side;
    private final VBox root;

    public MapScreen(ScreenContext context) {
        this.context = context;
        ActionButtons buttons = context.buttons();
        metrics = new SegmentedControl<>(buttons, Icon.MAP, List.of(MapMetric.values()), Formats::label);
        replay = new ReplayViewModel(context.sharedFeeds());
        model = new MapViewModel(context.sharedFeeds(), context.basemap(), metrics.chosen(), replay);
        cell = new CellViewModel(context.sharedFeeds());
        map = Widgets.withId("map", new MapView(context.basemap(), UserHeatmap.SCALE));
        map.setOnPick(this::pick);
        replayBar = new ReplayBar(buttons, replay, context.range());
        hottest = hottestTable();
        zones = new ZonesPanel(
                context, map, this::refresh, () -> metrics.chosen().set(MapMetric.RIDERS));
        forecast = new ForecastPanel(buttons, cell);
        PinDialog pin = new PinDialog(context.dialogs(), context.actions(), context.sharedFeeds()::now);
        cellPanel = new CellPanel(buttons, pin, cell, forecast, model::placeName);
        fit = Widgets.withId(
                "fit-colours",
                buttons.iconOnly(
                        Action.show("Fit the colours to the view, or undo that", Icon.FIT_COLOURS, this::toggleFit)));
        filterProblem.setWrapText(true);
        filterProblem.setMinHeight(Region.USE_PREF_SIZE);
        MapFrame framed =
                new MapFrame(map, buttons, "A city, a venue, or lat, lon", model::search, this::goTo, model::describe);
        framed.getChildren().add(zones.buttons());
        side = Widgets.vbox(total, hottest);
        side.setMinWidth(SIDE_PIXELS);
        HBox middle = new HBox(Css.SPACING, Widgets.growing(Widgets.vbox(Widgets.growing(framed), replayBar)), side);
        side.prefWidthProperty().bind(middle.widthProperty().multiply(SIDE_SHARE));
        root = Widgets.vbox(toolbar(), filterProblem, Widgets.growing(middle));

        MapArea.onSettled(map, this::refresh);
        metrics.chosen().addListener((chosen, before, latest) -> {
            if (latest != MapMetric.USERS) {
                replay.showLive();
            }
            resetScale();
            refresh();
        });
        replay.shown().addListener((shown, before, latest) -> {
            if (latest.isPresent()) {
                metrics.chosen().set(MapMetric.USERS);
                cell.clear();
            }
            refresh();
        });
        Widgets.runNowAndOnChange(this::refresh, forecast.open());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        MapArea view = MapArea.of(map);
        model.update(view);
        map.setShapes(model.shapes());
        map.setOutlines(model.outlines());
        boolean listsZones =
                metrics.chosen().get() == MapMetric.RIDERS && !forecast.open().get();
        boolean drawsZones = zones.refresh(view, replay.shown().get().isEmpty(), listsZones);
        map.setLegendNote(drawsZones ? zones.layer().legendNote(model.legendNote()) : model.legendNote());
        map.setChosen(cell.bounds().orElse(null));
        replayBar.refresh(view);
        total.setTitle(model.headline());
        total.show(model.total(), model.note());
        MapMetric metric = metrics.chosen().get();
        hottest.setTitleOfLastColumn(metric.isRate() ? "Per s" : Formats.label(metric));
        hottest.setColumnsShown(
                column -> model.showsPolicies() || !column.title().equals("Policy"));
        hottest.show(model.inView(), model.whyNoCells());
        cellPanel.refresh();
        forecast.refresh();
        filterProblem.show(new Status(Tone.WARNING, model.filter().problem()));
        Widgets.setShown(filterProblem, !model.filter().problem().isEmpty());
        Widgets.setShown(total, !cell.isPicked());
        Widgets.setShown(cellPanel, cell.isPicked());
        // Styling their controls would delay the map's first picture, so they join the screen when first needed.
        if (cell.isPicked() && cellPanel.getParent() == null) {
            side.getChildren().add(1, cellPanel);
        }
        if (listsZones && zones.table().getParent() == null) {
            side.getChildren().add(side.getChildren().indexOf(hottest), zones.table());
        }
        if (forecast.open().get() && forecast.getParent() == null) {
            root.getChildren().add(forecast);
        }
        Widgets.setShown(hottest, !forecast.open().get() && !(listsZones && cell.isPicked()));
        Widgets.setShown(replayBar, !forecast.open().get());
        VBox.setVgrow(cellPanel, forecast.open().get() ? Priority.ALWAYS : Priority.NEVER);
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(
                        model.feeds().stream(),
                        Stream.of(cell.feed(), zones.layer().feed()))
                .toList();
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    /** Flies to the cell with this geohash, and selects the cell whose policy holds there. */
    @Override
    public void navigateTo(String id) {
        if (!id.isEmpty()) {
            Bounds box = UserHeatmap.bounds(id);
            map.flyTo(box.padded(STREET_KILOMETERS));
            pick(box);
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

    private DataTable<MapViewModel.Drawn> hottestTable() {
        DataTable<MapViewModel.Drawn> table = new DataTable<>(
                "hottest",
                "Hottest",
                context.buttons(),
                drawn -> drawn.shape().name(),
                List.of(
                        Column.link("Cell", 84, drawn -> drawn.shape().name(), this::goTo),
                        Column.text("Near", 136, drawn -> model.placeName(drawn.focus())),
                        Column.text(
                                "Policy", 62, drawn -> model.mode(drawn.shape().name())),
                        Column.figure(
                                "Value",
                                56,
                                drawn -> drawn.shape().value(),
                                value ->
                                        metrics.chosen().get().isRate() ? Formats.rate(value) : Formats.count(value))));
        table.setOnOpen(this::goTo);
        table.setLimit(MAX_HOTTEST);
        return table;
    }

    private Region toolbar() {
        ActionButtons buttons = context.buttons();
        MapDialogs dialogs = new MapDialogs(
                context.dialogs(),
                context.actions(),
                context.basemap(),
                context.sharedFeeds().loop(),
                model,
                map,
                context.streets());
        SegmentedControl<String> style = new SegmentedControl<>(buttons, Icon.MAP, STYLES, name -> name);
        style.chosen().addListener((chosen, before, latest) -> map.setSmooth(!latest.equals(STYLES.get(0))));
        TextField filter = Widgets.field("ecql", "ECQL: users > 100");
        filter.setPrefWidth(0);
        HBox.setHgrow(filter, Priority.ALWAYS);
        filter.setOnAction(event -> Futures.onSuccess(model.filter().apply(filter.getText()), applied -> refresh()));
        List<Button> exports = List.of(
                exportButton("GeoJSON", dialogs::exportGeoJson),
                exportButton("CSV", dialogs::exportCsv),
                exportButton("PNG", dialogs::exportPng));
        exports.stream().skip(1).forEach(button -> button.setGraphic(null));
        HBox tools = new HBox(
                buttons.create(
                        Action.show("Overlay…", Icon.IMPORT, () -> dialogs.chooseOverlay(zones, this::refresh)),
                        Css.FLAT),
                buttons.create(Action.show("Streets…", Icon.STREETS, dialogs::chooseStreets), Css.FLAT));
        tools.getChildren().addAll(exports);
        return Widgets.hbox(metrics, style, fit, filter, Widgets.unshrinkable(tools));
    }

    private Button exportButton(String format, Runnable form) {
        Button button =
                context.buttons().create(Action.show("Export the map as " + format, Icon.EXPORT, form), Css.FLAT);
        button.setText(format);
        return button;
    }

    private void toggleFit() {
        if (fit.getPseudoClassStates().contains(Css.CURRENT)) {
            resetScale();
            return;
        }
        map.setScale(model.fittedScale()
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "Nothing is in view to fit the colours to.")));
        fit.pseudoClassStateChanged(Css.CURRENT, true);
    }

    private void resetScale() {
        map.setScale(metrics.chosen().get().scale());
        fit.pseudoClassStateChanged(Css.CURRENT, false);
    }

    /** A cell's report is of the present, so selecting one ends a replay. */
    private void pick(Bounds place) {
        replay.showLive();
        cell.pick(place);
    }

    private void goTo(MapViewModel.Drawn drawn) {
        map.flyTo(drawn.focus().padded(STREET_KILOMETERS));
        if (model.showsPolicies()) {
            cell.pick(drawn.focus());
        }
    }

    private void goTo(SearchResult result) {
        map.flyTo(result.viewBounds());
        if (result.isPoint() && replay.shown().get().isEmpty()) {
            cell.pick(result.bounds());
        } else {
            cell.clear();
        }
    }
}
