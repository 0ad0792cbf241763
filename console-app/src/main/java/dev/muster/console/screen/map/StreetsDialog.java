package dev.muster.console.screen.map;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.StreetTiles;
import dev.muster.console.data.TileSetting;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.maps.MapView;
import dev.muster.maps.MbTilesFile;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.io.File;
import java.util.concurrent.CompletableFuture;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.stage.FileChooser;

/** Asks where street tiles come from: a tile server, or an MBTiles file. */
record StreetsDialog(Dialogs dialogs, ActionRegistry actions, StreetTiles streets, MapView map) {
    private static final TileSetting EXAMPLE =
            new TileSetting("https://tile.openstreetmap.org/{z}/{x}/{y}.png", "© OpenStreetMap contributors");

    void open() {
        TextField source = Widgets.field("tiles-address", "Empty: only the built-in map");
        TextField credit = Widgets.field("tiles-credit", "Optional for a file that has its own");
        streets.setting().ifPresent(kept -> fill(source, credit, kept));
        Button browse = Widgets.unshrinkable(Widgets.withId("tiles-file", new Button("Choose a file…")));
        browse.setOnAction(event -> chooseFile(source, credit));
        HBox.setHgrow(source, Priority.ALWAYS);
        dialogs.showForm(
                "Show other cities' streets",
                "Manchester and Paris are built in. For anywhere else, use raster tiles from a server or from a file."
                        + " A server learns which places you look at, and its tiles stay on this machine for a week.",
                "Show",
                () -> choose(new TileSetting(source.getText(), credit.getText())),
                Dialogs.labelled("XYZ tile address, or MBTiles file", Widgets.hbox(source, browse)),
                Dialogs.labelled("The credit that its makers ask for", credit),
                Widgets.withId(
                        "tiles-example",
                        Widgets.link(
                                "Fill in an example: OpenStreetMap's server, for light use only",
                                () -> fill(source, credit, EXAMPLE))),
                Widgets.paragraph(
                        "The console remembers this, but never a server's key. " + TileSetting.HOW_TO_KEEP_A_KEY,
                        Css.CAPTION));
    }

    private CompletableFuture<Void> choose(TileSetting typed) {
        return streets.choose(typed.source().isEmpty() ? null : typed).thenAccept(shown -> {
            if (shown.orElse(null) instanceof MbTilesFile file
                    && !file.bounds().contains(map.viewBoundsProperty().get())) {
                map.flyTo(file.bounds());
            } else if (typed.holdsKey()) {
                actions.run(Action.read(
                        "Show streets",
                        Icon.STREETS,
                        () -> completedFuture("The address is not saved, because it seems to hold a key. "
                                + TileSetting.HOW_TO_KEEP_A_KEY)));
            }
        });
    }

    private static void chooseFile(TextField source, TextField credit) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle("Open raster tiles");
        chooser.getExtensionFilters().add(new FileChooser.ExtensionFilter("MBTiles", "*.mbtiles"));
        File file = chooser.showOpenDialog(source.getScene().getWindow());
        if (file != null) {
            fill(source, credit, new TileSetting(file.getPath(), ""));
        }
    }

    private static void fill(TextField source, TextField credit, TileSetting setting) {
        source.setText(setting.source());
        credit.setText(setting.credit());
    }
}
