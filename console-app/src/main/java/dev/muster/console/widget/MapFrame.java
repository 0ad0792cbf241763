package dev.muster.console.widget;

import dev.muster.console.action.Action;
import dev.muster.core.loop.Futures;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatShape;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.geometry.Rectangle2D;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.controlsfx.control.textfield.AutoCompletionBinding;
import org.controlsfx.control.textfield.TextFields;

/**
 * A map with a search box, zoom buttons and a tooltip. The map's labels keep clear of these, and of any other child that
 * is added.
 */
public final class MapFrame extends StackPane {
    private static final double SEARCH_PIXELS = 240;
    private static final double SUGGESTION_PIXELS = 400;

    private final MapView map;
    private final TextField field;
    private final Label notFound = Widgets.withId("place-not-found", Widgets.paragraph("", Css.FLOATING, Css.CAPTION));
    private volatile String latestText = "";

    /** The text for which Enter was pressed. Suggestions for it that come late must not open over the result. */
    private volatile String entered = "";

    /**
     * @param search is called on a background thread
     * @param describe gives the tooltip, whose first line is its title
     */
    public MapFrame(
            MapView map,
            ActionButtons buttons,
            String prompt,
            Function<String, List<SearchResult>> search,
            Consumer<SearchResult> onResult,
            Function<HeatShape, String> describe) {
        this.map = map;
        field = Widgets.field("place", prompt);
        installSearch(search, onResult);
        VBox searching = new VBox(Css.SPACING / 2, field, notFound);
        searching.setPrefWidth(SEARCH_PIXELS);

        MapTooltip tooltip = new MapTooltip(map);
        tooltip.setViewOrder(-1);
        map.hoveredProperty()
                .addListener((hovered, before, latest) ->
                        tooltip.show(latest.map(describe).orElse("")));
        map.addEventHandler(MouseEvent.ANY, event -> tooltip.follow(event.getX(), event.getY()));

        HBox zoom = Css.styled(
                new HBox(
                        buttons.iconOnly(Action.show("Zoom in", Icon.PLUS, () -> map.zoom(2))),
                        buttons.iconOnly(Action.show("Zoom out", Icon.MINUS, () -> map.zoom(0.5))),
                        buttons.iconOnly(Action.show("Whole world", Icon.WORLD, () -> map.flyTo(Bounds.INHABITED)))),
                Css.FLOATING);
        zoom.setPadding(Insets.EMPTY);
        getChildren().addAll(map, corner(searching, Pos.TOP_LEFT), corner(zoom, Pos.TOP_RIGHT), tooltip);
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        map.setCovered(getChildren().stream()
                .filter(child -> !child.equals(map) && child.isManaged() && child.isVisible())
                .map(Node::getBoundsInParent)
                .map(box -> new Rectangle2D(box.getMinX(), box.getMinY(), box.getWidth(), box.getHeight()))
                .toList());
    }

    private void installSearch(Function<String, List<SearchResult>> search, Consumer<SearchResult> onResult) {
        field.textProperty().addListener((text, before, latest) -> {
            latestText = latest;
            entered = "";
        });
        AutoCompletionBinding<SearchResult> completion =
                TextFields.bindAutoCompletion(field, request -> searchLatest(search));
        completion.setPrefWidth(SUGGESTION_PIXELS);
        // The popup is first styled before it has the theme's style sheets, and ControlsFX's own needs these colours.
        completion
                .getAutoCompletionPopup()
                .setStyle("-fx-color: transparent; -fx-control-inner-background: transparent;");
        // With a delay, the suggestions could open after the user has pressed Enter, and swallow the next click.
        completion.setDelay(0);
        completion.setOnAutoCompleted(event -> onResult.accept(event.getCompletion()));
        Widgets.runNowAndOnChange(
                () -> Widgets.setShown(notFound, false), field.textProperty(), field.focusedProperty());
        field.setOnAction(event -> {
            String typed = field.getText();
            entered = typed;
            completion.getAutoCompletionPopup().hide();
            Futures.detach(CompletableFuture.supplyAsync(() -> search.apply(typed))
                    .thenAcceptAsync(
                            found -> found.stream().findFirst().ifPresentOrElse(onResult, () -> sayNotFound(typed)),
                            Platform::runLater));
        });
    }

    /** ControlsFX searches for each keystroke on a new thread, and shows the result that comes last, even an outdated one. */
    private List<SearchResult> searchLatest(Function<String, List<SearchResult>> search) {
        String text = latestText;
        List<SearchResult> found = search.apply(text);
        if (!text.equals(latestText)) {
            return searchLatest(search);
        }
        return text.equals(entered) ? List.of() : found;
    }

    private void sayNotFound(String typed) {
        notFound.setText(
                "Not found: " + typed.strip() + ". Try a town of 5,000 people or more, or a latitude and longitude.");
        Widgets.setShown(notFound, !typed.isBlank() && typed.equals(field.getText()));
    }

    private static Region corner(Region node, Pos where) {
        node.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        StackPane.setAlignment(node, where);
        StackPane.setMargin(node, new Insets(Css.SPACING));
        return node;
    }
}
