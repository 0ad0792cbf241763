package dev.muster.console.widget;

import dev.muster.console.action.Action;
import dev.muster.console.live.Spot;
import dev.muster.core.model.Refusal;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import dev.muster.maps.Tile;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import org.controlsfx.control.textfield.AutoCompletionBinding;
import org.controlsfx.control.textfield.TextFields;

/** A map with its search, its zoom buttons and a note on what is under the pointer. */
public final class MapFrame extends StackPane {
    private static final double SEARCH_PIXELS = 240;

    public MapFrame(
            MapView map,
            Buttons buttons,
            String prompt,
            Function<String, List<Spot>> search,
            Consumer<Spot> visit,
            Function<Tile, String> describe) {
        Label hover = Parts.named("map-hover", Parts.text("", Css.FLOATING));
        hover.setMouseTransparent(true);
        Parts.watch(
                () -> {
                    hover.setText(map.hoveredProperty().get().map(describe).orElse(""));
                    hover.setVisible(!hover.getText().isEmpty());
                },
                map.hoveredProperty());
        HBox zoom = Css.styled(
                new HBox(
                        buttons.icon(Action.show("Zoom in", Icon.ADD, () -> map.zoom(2))),
                        buttons.icon(Action.show("Zoom out", Icon.LESS, () -> map.zoom(0.5))),
                        buttons.icon(Action.show("Whole world", Icon.WORLD, () -> map.show(Bounds.INHABITED)))),
                Css.FLOATING);
        zoom.setPadding(Insets.EMPTY);
        getChildren()
                .addAll(
                        map,
                        corner(field(buttons, prompt, search, visit), Pos.TOP_LEFT),
                        corner(zoom, Pos.TOP_RIGHT),
                        corner(hover, Pos.BOTTOM_RIGHT));
        StackPane.setMargin(hover, new Insets(0, Css.STEP, 3 * Css.STEP, 0));
    }

    private static TextField field(
            Buttons buttons, String prompt, Function<String, List<Spot>> search, Consumer<Spot> visit) {
        TextField field = Parts.field("place", prompt);
        field.setPrefWidth(SEARCH_PIXELS);
        AutoCompletionBinding<Spot> completion =
                TextFields.bindAutoCompletion(field, typed -> search.apply(typed.getUserText()));
        completion.setPrefWidth(SEARCH_PIXELS);
        // After a delay the list would open behind a quick Enter, and take the next click.
        completion.setDelay(0);
        completion.setOnAutoCompleted(event -> visit.accept(event.getCompletion()));
        field.setOnAction(
                event -> buttons.actions()
                        .run(
                                Action.show(
                                        "Find a place",
                                        Icon.SEARCH,
                                        () -> visit.accept(
                                                search.apply(field.getText()).stream()
                                                        .findFirst()
                                                        .orElseThrow(
                                                                () -> new Refusal(
                                                                        Refusal.Code.NOT_FOUND,
                                                                        "The map has no place of that name. Try a larger city nearby, or a latitude and longitude."))))));
        return field;
    }

    private static Region corner(Region node, Pos where) {
        node.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        StackPane.setAlignment(node, where);
        StackPane.setMargin(node, new Insets(Css.STEP));
        return node;
    }
}
