package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.maps.Bounds;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.function.Function;
import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Shows the selected cell's load and policy, with buttons to forecast, pin and unpin. */
final class CellPanel extends VBox {
    private final CellViewModel model;
    private final Function<Bounds, String> placeName;
    private final Label title = Widgets.withId("cell-title", Widgets.text("", Css.STRONG));
    private final DetailList details = Widgets.withId("cell-facts", new DetailList());
    private final StatusLabel adoption = Widgets.withId("adoption", new StatusLabel());

    CellPanel(
            ActionButtons buttons,
            PinDialog pin,
            CellViewModel model,
            ForecastPanel forecast,
            Function<Bounds, String> placeName) {
        super(Css.SPACING / 2);
        this.model = model;
        this.placeName = placeName;

        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        details.setVgap(Css.SPACING / 4);
        HBox tools = Widgets.hbox(
                buttons.create(Action.show("Forecast", Icon.FORECAST, forecast::toggle)),
                buttons.create(
                        Action.prepare("Pin…", Icon.PIN, () -> pin.show(model.requireReport(), forecast.forecast()))
                                .operatorOnly()
                                .on(model::name)),
                buttons.create(Action.change(
                                "Unpin",
                                Icon.UNLOCKED,
                                operator -> operator.unpin(model.requireReport().cell())
                                        .thenApply(done -> "The nodes choose this cell's policy again."))
                        .operatorOnly()
                        .on(model::name)));
        VBox.setMargin(tools, new Insets(Css.SPACING / 2, 0, 0, 0));
        getChildren()
                .addAll(
                        Widgets.hbox(
                                title,
                                Widgets.spacer(),
                                buttons.iconOnly(Action.show("Close the cell", Icon.CLOSE, model::clear))),
                        details,
                        adoption,
                        tools);
    }

    void refresh() {
        title.setText(model.bounds()
                .map(box -> "Cell " + model.requireReport().cell() + ", near " + placeName.apply(box))
                .orElse("Cell"));
        details.show(model.details());
        adoption.show(model.adoption());
    }
}
