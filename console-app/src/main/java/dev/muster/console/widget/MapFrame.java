package dev.muster.console.widget;

import dev.muster.console.action.Action;
import dev.muster.core.model.Refusal;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapView;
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

/** A map with a search box, zoom buttons and a label that describes what is under the pointer. */
public final class MapFrame extends StackPane {
    private static final double SEARCH_PIXELS = 240;

    public MapFrame(
            MapView map,
            ActionButtons buttons,
            String prompt,
            Function<String, List<SearchResult>> search,
            Consumer<SearchResult> onResult,
            Function<HeatShape, String> describe) {
        Label hover = Widgets.withId("map-hover", Widgets.text("", Css.FLOATING));
        hover.setMouseTransparent(true);
        Widgets.runNowAndOnChange(
                () -> {
                    hover.setText(map.hoveredProperty().get().map(describe).orElse(""));
                    hover.setVisible(!hover.getText().isEmpty());
                },
                map.hoveredProperty());
        HBox zoom = Css.styled(
                new HBox(
                        buttons.iconOnly(Action.show("Zoom in", Icon.PLUS, () -> map.zoom(2))),
                        buttons.iconOnly(Action.show("Zoom out", Icon.MINUS, () -> map.zoom(0.5))),
                        buttons.iconOnly(Action.show("Whole world", Icon.WORLD, () -> map.show(Bounds.INHABITED)))),
                Css.FLOATING);
        zoom.setPadding(Insets.EMPTY);
        getChildren()
                .addAll(
                        map,
                        corner(searchField(buttons, prompt, search, onResult), Pos.TOP_LEFT),
                        corner(zoom, Pos.TOP_RIGHT),
                        corner(hover, Pos.BOTTOM_RIGHT));
        StackPane.setMargin(hover, new Insets(0, Css.SPACING, 3 * Css.SPACING, 0));
    }

    private static TextField searchField(
            ActionButtons buttons,
            String prompt,
            Function<String, List<SearchResult>> search,
            Consumer<SearchResult> onResult) {
        TextField field = Widgets.field("place", prompt);
        field.setPrefWidth(SEARCH_PIXELS);
        AutoCompletionBinding<SearchResult> completion =
                TextFields.bindAutoCompletion(field, typed -> search.apply(typed.getUserText()));
        completion.setPrefWidth(SEARCH_PIXELS);
        // With a delay, the suggestions could open after the user has pressed Enter, and swallow the next click.
        completion.setDelay(0);
        completion.setOnAutoCompleted(event -> onResult.accept(event.getCompletion()));
        field.setOnAction(
                event -> buttons.actions()
                        .run(
                                Action.show(
                                        "Find a place",
                                        Icon.SEARCH,
                                        () -> onResult.accept(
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
        StackPane.setMargin(node, new Insets(Css.SPACING));
        return node;
    }
}
