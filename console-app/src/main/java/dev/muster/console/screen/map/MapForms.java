package dev.muster.console.screen.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dirs.ProjectDirectories;
import dev.muster.console.action.Action;
import dev.muster.console.live.Spot;
import dev.muster.console.live.TypedPath;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Heat;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Picture;
import dev.muster.console.widget.Sheets;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.text.Spreadsheet;
import dev.muster.maps.FeatureTable;
import dev.muster.maps.MapView;
import dev.muster.maps.Overlay;
import dev.muster.maps.StreetTiles;
import dev.muster.styles.Icon;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.TextField;

/** The forms that bring things to the map, and take them from it. */
final class MapForms {
    private final Context context;
    private final MapViewModel model;
    private final MapView map;
    private final TextField overlayFile = Parts.field("overlay-file", "~/venues.geojson");
    private final TextField address = Parts.field("tiles-address", "https://tiles.example.org/{z}/{x}/{y}.png");
    private final TextField credit = Parts.field("tiles-credit", "");

    MapForms(Context context, MapViewModel model, MapView map) {
        this.context = context;
        this.model = model;
        this.map = map;
    }

    void overlay() {
        context.sheets()
                .ask(
                        "Lay your own shapes over the map",
                        "A GeoJSON file of venues or zones. Their names are drawn, and the search finds them. Leave it empty to take them off.",
                        "Show",
                        () -> {
                            String typed = overlayFile.getText().strip();
                            return context.atlas()
                                    .thenApplyAsync(atlas ->
                                            typed.isEmpty() ? Overlay.NONE : Overlay.read(TypedPath.of(typed), atlas))
                                    .thenAcceptAsync(this::lay, context.live().loop());
                        },
                        Sheets.labelled("File", overlayFile));
    }

    void streets() {
        context.sheets()
                .ask(
                        "Show streets",
                        "The tile server learns which places you look at. Its tiles are kept on this machine for a week. Leave the address empty to turn streets off.",
                        "Show",
                        () -> {
                            if (address.getText().isBlank()) {
                                map.setStreets(null);
                                return Futures.done();
                            }
                            StreetTiles tiles = new StreetTiles(
                                    address.getText(),
                                    credit.getText(),
                                    Path.of(ProjectDirectories.from("dev", "Muster", "Muster").cacheDir, "tiles"));
                            return tiles.check()
                                    .thenRunAsync(
                                            () -> map.setStreets(tiles),
                                            context.live().loop());
                        },
                        Sheets.labelled("XYZ tile address", address),
                        Sheets.labelled("The credit that its makers ask for", credit));
    }

    void exportGeoJson() {
        List<Heat.Patch> cells = model.cells();
        export(
                "GeoJSON",
                whatCells(cells),
                "cells.geojson",
                () -> model.features().geoJson(cells).getBytes(UTF_8));
    }

    void exportCsv() {
        List<Heat.Patch> cells = model.cells();
        List<FeatureTable.Attribute<Heat.Patch>> columns = Stream.concat(
                        model.features().attributes().stream(),
                        Stream.of(
                                new FeatureTable.Attribute<Heat.Patch>(
                                        "latitude",
                                        patch -> Heat.bounds(patch.cell()).latitude()),
                                new FeatureTable.Attribute<Heat.Patch>(
                                        "longitude",
                                        patch -> Heat.bounds(patch.cell()).longitude())))
                .toList();
        List<List<String>> rows = Stream.concat(
                        Stream.of(columns.stream()
                                .map(FeatureTable.Attribute::name)
                                .toList()),
                        cells.stream()
                                .map(patch -> columns.stream()
                                        .map(column ->
                                                column.value().apply(patch).toString())
                                        .toList()))
                .toList();
        export("CSV", whatCells(cells), "cells.csv", () -> Spreadsheet.file(rows));
    }

    void exportPng() {
        Supplier<byte[]> picture = Picture.of(map);
        export("PNG", "The map as it is now, with its legend and credits.", "map.png", picture);
    }

    private void export(String format, String what, String fileName, Supplier<byte[]> bytes) {
        context.sheets()
                .askToSave(
                        "Export as " + format,
                        what,
                        fileName,
                        bytes,
                        file -> context.actions()
                                .run(Action.read(
                                        "Export as " + format,
                                        Icon.EXPORT,
                                        () -> completedFuture("Wrote " + file + "."))));
    }

    private void lay(Overlay overlay) {
        model.setOverlay(overlay);
        map.setOverlay(overlay);
        if (!overlay.shapes().isEmpty()) {
            map.show(new Spot("", overlay.bounds(), true).surroundings());
        }
    }

    private static String whatCells(List<Heat.Patch> cells) {
        return Words.count(cells.size(), "cell") + ": those of " + Heatmap.MIN_USERS
                + " users or more that pass the filter. Rates are per second.";
    }
}
