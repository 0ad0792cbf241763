package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Table;
import dev.muster.core.model.Refusal;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import dev.muster.maps.Place;
import dev.muster.maps.Tile;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import org.controlsfx.control.textfield.AutoCompletionBinding;
import org.controlsfx.control.textfield.TextFields;

public final class MapScreenView implements Screen {
    private static final double CITY_KILOMETERS = 30;
    private static final double SEARCH_PIXELS = 240;

    private final Context context;
    private final MapViewModel model;
    private final MapView map;
    private final Runnable updateMap;
    private final Stat sharing = new Stat("sharing", "Users sharing a position");
    private final Label hover = Parts.named("map-hover", Parts.text("", Css.FLOATING));
    private final Table<Tile> hottest;
    private final Region root;

    public MapScreenView(Context context) {
        this.context = context;
        model = new MapViewModel(context.live(), context.atlas());
        map = Parts.named("map", new MapView(context.atlas(), Heat.SCALE));
        updateMap = Heat.feed(map, context.live());
        hottest = new Table<>(
                "hottest",
                "Fullest",
                context.buttons(),
                Tile::name,
                List.of(
                        Column.link("Cell", 72, Tile::name, this::visit),
                        Column.text("Near", 152, model::near),
                        Column.figure("Users", 64, Tile::value, Words::count)));
        hottest.setOnOpen(this::visit);

        hover.setMouseTransparent(true);
        Parts.watch(
                () -> {
                    hover.setText(
                            map.hoveredProperty().get().map(model::describe).orElse(""));
                    hover.setVisible(!hover.getText().isEmpty());
                },
                map.hoveredProperty());
        Buttons buttons = context.buttons();
        HBox zoom = Css.styled(
                new HBox(
                        buttons.icon(Action.show("Zoom in", Icon.ADD, () -> map.zoom(2))),
                        buttons.icon(Action.show("Zoom out", Icon.LESS, () -> map.zoom(0.5))),
                        buttons.icon(Action.show("Whole world", Icon.WORLD, () -> map.show(Bounds.INHABITED)))),
                Css.FLOATING);
        zoom.setPadding(Insets.EMPTY);
        StackPane framed = new StackPane(
                map, corner(search(), Pos.TOP_LEFT), corner(zoom, Pos.TOP_RIGHT), corner(hover, Pos.BOTTOM_RIGHT));
        root = Parts.columns(List.of(7, 3), framed, Parts.stack(sharing, hottest));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        updateMap.run();
        sharing.show(model.sharing(), model.note());
        hottest.show(model.hottest(), model.whyNoCells());
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    private TextField search() {
        TextField search = Parts.field("place", "Find a city");
        search.setPrefWidth(SEARCH_PIXELS);
        AutoCompletionBinding<Place> completion =
                TextFields.bindAutoCompletion(search, typed -> model.search(typed.getUserText()));
        completion.setPrefWidth(SEARCH_PIXELS);
        // After a delay the list would open behind a quick Enter, and take the next click.
        completion.setDelay(0);
        completion.setOnAutoCompleted(event -> visit(event.getCompletion()));
        search.setOnAction(event -> context.actions()
                .run(Action.show(
                        "Find a city",
                        Icon.SEARCH,
                        () -> visit(model.search(search.getText()).stream()
                                .findFirst()
                                .orElseThrow(() -> new Refusal(
                                        Refusal.Code.NOT_FOUND,
                                        "The map has no place of that name. Try a larger city nearby."))))));
        return search;
    }

    private void visit(Place place) {
        map.show(Bounds.around(place.latitude(), place.longitude(), CITY_KILOMETERS));
    }

    private void visit(Tile tile) {
        map.show(Bounds.around(tile.bounds().latitude(), tile.bounds().longitude(), CITY_KILOMETERS));
    }

    private static Region corner(Region node, Pos where) {
        node.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        StackPane.setAlignment(node, where);
        StackPane.setMargin(node, new Insets(Css.STEP));
        return node;
    }
}
