package dev.muster.console.screen.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.StreetTiles;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.text.PathInput;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.PngSnapshot;
import dev.muster.console.widget.SearchResult;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Loop;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.text.Spreadsheet;
import dev.muster.maps.Basemap;
import dev.muster.maps.FeatureTable;
import dev.muster.maps.MapView;
import dev.muster.maps.Overlay;
import dev.muster.styles.Icon;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.TextField;

/** The map's dialogs: for an overlay, for street tiles and for exports. */
final class MapDialogs {
    private final Dialogs dialogs;
    private final ActionRegistry actions;
    private final CompletableFuture<Basemap> basemap;
    private final Loop loop;
    private final MapViewModel model;
    private final MapView map;
    private final TextField overlayFile = Widgets.field("overlay-file", "~/venues.geojson");
    private final StreetsDialog streetsDialog;

    MapDialogs(
            Dialogs dialogs,
            ActionRegistry actions,
            CompletableFuture<Basemap> basemap,
            Loop loop,
            MapViewModel model,
            MapView map,
            StreetTiles streets) {
        this.dialogs = dialogs;
        this.actions = actions;
        this.basemap = basemap;
        this.loop = loop;
        this.model = model;
        this.map = map;
        streetsDialog = new StreetsDialog(dialogs, actions, streets, map);
        streets.showOn(map);
    }

    void chooseOverlay(ZonesPanel zones, Runnable refresh) {
        dialogs.showForm(
                "Lay your own shapes over the map",
                "A GeoJSON file of venues or zones. Their names are drawn, the search finds them, and you can then save the polygons as zones. Leave it empty to take them off.",
                "Show",
                () -> {
                    String typed = overlayFile.getText().strip();
                    Optional<Path> file =
                            Optional.of(typed).filter(any -> !typed.isEmpty()).map(PathInput::parse);
                    return basemap.thenApplyAsync(
                                    loaded -> Map.entry(file.map(Overlay::read).orElse(Overlay.NONE), zones.read(file)))
                            .thenAcceptAsync(
                                    read -> {
                                        showOverlay(read.getKey());
                                        read.getValue().run();
                                        refresh.run();
                                    },
                                    loop);
                },
                Dialogs.labelled("File", overlayFile));
    }

    void chooseStreets() {
        streetsDialog.open();
    }

    void exportGeoJson() {
        List<UserHeatmap.MapCell> cells = model.cells();
        export(
                "GeoJSON",
                describeExport(cells),
                "cells.geojson",
                () -> model.features().geoJson(cells).getBytes(UTF_8));
    }

    void exportCsv() {
        List<UserHeatmap.MapCell> cells = model.cells();
        List<FeatureTable.Attribute<UserHeatmap.MapCell>> columns = Stream.concat(
                        model.features().attributes().stream(),
                        Stream.of(
                                new FeatureTable.Attribute<UserHeatmap.MapCell>(
                                        "latitude",
                                        mapCell -> UserHeatmap.bounds(mapCell.cell())
                                                .latitude()),
                                new FeatureTable.Attribute<UserHeatmap.MapCell>(
                                        "longitude",
                                        mapCell -> UserHeatmap.bounds(mapCell.cell())
                                                .longitude())))
                .toList();
        List<List<String>> rows = Stream.concat(
                        Stream.of(columns.stream()
                                .map(FeatureTable.Attribute::name)
                                .toList()),
                        cells.stream()
                                .map(mapCell -> columns.stream()
                                        .map(column ->
                                                column.value().apply(mapCell).toString())
                                        .toList()))
                .toList();
        export("CSV", describeExport(cells), "cells.csv", () -> Spreadsheet.file(rows));
    }

    void exportPng() {
        Supplier<byte[]> picture = PngSnapshot.take(map);
        export("PNG", "The map as it is now, with its legend and credits.", "map.png", picture);
    }

    private void export(String format, String what, String fileName, Supplier<byte[]> bytes) {
        dialogs.askToSave(
                "Export as " + format,
                what,
                fileName,
                bytes,
                file -> actions.run(
                        Action.read("Export as " + format, Icon.EXPORT, () -> completedFuture("Wrote " + file + "."))));
    }

    private void showOverlay(Overlay overlay) {
        model.setOverlay(overlay);
        map.setOverlay(overlay);
        if (!overlay.features().isEmpty()) {
            map.show(new SearchResult("", overlay.bounds(), true).viewBounds());
        }
    }

    private static String describeExport(List<UserHeatmap.MapCell> cells) {
        return Formats.count(cells.size(), "cell") + ": those of " + Heatmap.MIN_USERS
                + " users or more that pass the filter. Rates are per second.";
    }
}
