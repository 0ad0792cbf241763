package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ZoneLayer;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.TermTooltips;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.DeploymentView;
import dev.muster.maps.MapView;
import dev.muster.maps.SourceFeature;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;

/** The map's zones: the buttons that float over the map, the table of those in view, and saving and deleting them. */
final class ZonesPanel {
    private static final double ABOVE_THE_CREDIT = 3.5 * Css.SPACING;
    private static final double ZONE_KILOMETERS = 0.3;

    private record Loaded(String fileName, List<SourceFeature> features, List<String> namings) {}

    private final ScreenContext context;
    private final MapView map;
    private final ZoneLayer layer;
    private final Runnable showRiders;
    private final BooleanProperty wanted = new SimpleBooleanProperty(true);
    private final Button toggle;
    private final Button save;
    private final HBox buttons;
    private final DataTable<ZoneLayer.Zone> table;
    private @Nullable Loaded overlay;
    private boolean drawn;

    /** {@code refresh} redraws the screen, and {@code showRiders} switches it to the layer that has the table. */
    ZonesPanel(ScreenContext context, MapView map, Runnable refresh, Runnable showRiders) {
        this.context = context;
        this.map = map;
        this.showRiders = showRiders;
        layer = new ZoneLayer(context.sharedFeeds());
        toggle = Widgets.withId(
                "toggle-zones",
                context.buttons()
                        .create(
                                Action.show("Show or hide the zones", Icon.ZONES, () -> wanted.set(!wanted.get())),
                                Css.FLAT));
        toggle.setText("Zones");
        toggle.setTooltip(TermTooltips.wrapped(
                "Shows or hides the zones: the named areas that dispatch can search. The Riders layer lists them."));
        save = Widgets.withId(
                "save-zones",
                context.buttons()
                        .create(
                                Action.prepare("Save as zones…", Icon.SAVE, this::askToSave)
                                        .operatorOnly()
                                        .on(() -> overlay == null ? "" : overlay.fileName()),
                                Css.FLAT));
        buttons = Css.styled(new HBox(save, toggle), Css.FLOATING);
        buttons.setPadding(Insets.EMPTY);
        buttons.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        StackPane.setAlignment(buttons, Pos.BOTTOM_RIGHT);
        StackPane.setMargin(buttons, new Insets(0, Css.SPACING, ABOVE_THE_CREDIT, 0));
        table = new DataTable<>(
                "zones-in-view",
                "Zones",
                context.buttons(),
                ZoneLayer.Zone::name,
                List.of(
                        Column.link("Zone", 200, zone -> zone.name().value(), this::goTo),
                        Column.figure("Riders", 64, ZoneLayer.Zone::riders, Formats::count),
                        Column.figure("Busy", 56, ZoneLayer.Zone::busy, Formats::count)));
        table.setOnOpen(this::goTo);
        table.setWhyNoMatch("No zone in view has that text.");
        table.addTools(Widgets.withId(
                "delete-zone",
                context.buttons()
                        .iconOnly(Action.prepare("Delete the zone…", Icon.DELETE, this::askToDelete)
                                .operatorOnly()
                                .destructive()
                                .on(() -> selected().map(ZoneName::value).orElse("")))));
        TermTooltips.install(
                table,
                Map.of(
                        "Zone", "A named area that dispatch can search.",
                        "Riders",
                                "The online riders whose position is in the zone, busy or not. A dash means that the view has too many to count.",
                        "Busy", "Those of them whom dispatch does not offer."));
        wanted.addListener((shown, before, latest) -> refresh.run());
        table.selected().map(row -> row.map(ZoneLayer.Zone::name)).addListener((name, before, latest) -> draw());
    }

    Region buttons() {
        return buttons;
    }

    Region table() {
        return table;
    }

    ZoneLayer layer() {
        return layer;
    }

    /** Reads the file of an overlay, and returns the step that makes it the one to save. Blocks. */
    Runnable read(Optional<Path> file) {
        Optional<Loaded> loaded = file.map(path -> {
            List<SourceFeature> features = SourceFeature.readAll(path);
            return new Loaded(String.valueOf(path.getFileName()), features, ZonePlan.namings(features));
        });
        return () -> overlay = loaded.orElse(null);
    }

    /** Zones are counted only for the present, so a replay has none. Returns whether they are drawn. */
    boolean refresh(MapArea view, boolean live, boolean listed) {
        drawn = live && wanted.get();
        if (drawn || listed) {
            layer.update(view);
        } else {
            layer.stop();
        }
        table.show(layer.zones(), layer.whyNone());

        toggle.pseudoClassStateChanged(Css.CURRENT, wanted.get());
        Widgets.setShown(toggle, live && (layer.hasAny() || !wanted.get()));
        Widgets.setShown(save, overlay != null);
        Widgets.setShown(buttons, toggle.isVisible() || save.isVisible());
        Widgets.setShown(table, listed);
        draw();
        return drawn;
    }

    static String deploymentName(SharedFeeds sharedFeeds) {
        return sharedFeeds.deployment().value().map(DeploymentView::name).orElse("this deployment");
    }

    private void draw() {
        map.setZones(drawn ? layer.shapes(selected().filter(any -> table.isVisible())) : List.of());
    }

    private Optional<ZoneName> selected() {
        return table.selected().get().map(ZoneLayer.Zone::name);
    }

    private void goTo(ZoneLayer.Zone zone) {
        table.select(zone.name());
        map.flyTo(zone.shape().bounds().padded(ZONE_KILOMETERS));
    }

    private void askToSave() {
        if (overlay == null) {
            throw Refusal.badInput("Open a GeoJSON file with Overlay… first.");
        }
        new SaveZonesDialog(context, overlay.fileName(), overlay.features(), () -> {
                    wanted.set(true);
                    showRiders.run();
                    Futures.detach(layer.feed().pollNow());
                })
                .open(overlay.namings());
    }

    private void askToDelete() {
        ZoneName zone = selected()
                .filter(any -> table.isVisible())
                .orElseThrow(() -> Refusal.badInput("Select a zone first, in the table of the Riders layer."));
        context.dialogs()
                .showDestructiveForm(
                        "Delete the zone " + zone + " from " + deploymentName(context.sharedFeeds()),
                        "A dispatch search that names it will be refused. Muster keeps no copy of its shape.",
                        "Delete",
                        () -> {
                            context.actions()
                                    .run(Action.change(
                                                    "Delete the zone",
                                                    Icon.DELETE,
                                                    operator -> operator.deleteZone(zone)
                                                            .thenRunAsync(
                                                                    () -> Futures.detach(layer.feed()
                                                                            .pollNow()),
                                                                    context.sharedFeeds()
                                                                            .loop())
                                                            .thenApply(deleted -> "The zone " + zone + " is deleted."))
                                            .operatorOnly()
                                            .on(zone.value()));
                            return Futures.done();
                        });
    }
}
