package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.text.NumberInput;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.PinRequest;
import dev.muster.maps.Bounds;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Shows the selected cell's load and policy, with buttons to forecast, pin and unpin. */
final class CellPanel extends VBox {
    private final ActionRegistry actions;
    private final Dialogs dialogs;
    private final CellViewModel model;
    private final Function<Bounds, String> nearestCity;
    private final Label title = Widgets.withId("cell-title", Widgets.text("", Css.STRONG));
    private final DetailList details = Widgets.withId("cell-facts", new DetailList());
    private final StatusLabel adoption = Widgets.withId("adoption", new StatusLabel());

    CellPanel(
            ActionButtons buttons,
            Dialogs dialogs,
            CellViewModel model,
            ForecastPanel forecast,
            Function<Bounds, String> nearestCity) {
        super(Css.SPACING / 2);
        this.actions = buttons.actions();
        this.dialogs = dialogs;
        this.model = model;
        this.nearestCity = nearestCity;

        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        details.setVgap(Css.SPACING / 4);
        HBox tools = Widgets.hbox(
                buttons.create(Action.show("Forecast", Icon.FORECAST, forecast::toggle)),
                buttons.create(Action.prepare("Pin…", Icon.PIN, () -> showPinDialog(forecast))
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
                .map(box -> "Cell " + model.requireReport().cell() + ", near " + nearestCity.apply(box))
                .orElse("Cell"));
        details.show(model.details());
        adoption.show(model.adoption());
    }

    private void showPinDialog(ForecastPanel forecast) {
        String cell = model.requireReport().cell();
        Optional<Forecast.Crowd> crowd = forecast.crowd();
        CellPolicy offered =
                forecast.suggested().orElse(model.requireReport().line().policy());
        Dropdown mode = new Dropdown("pin-mode", offered.mode().word());
        mode.setOptions(Arrays.stream(CellMode.values()).map(WireEnum::word).toList());
        mode.setMaxWidth(Double.MAX_VALUE);
        TextField cap = Widgets.field("pin-cap", "None");
        cap.setText(offered.cap().isZero() ? "" : Long.toString(offered.cap().toSeconds()));
        TextField hours = Widgets.field("pin-hours", "");
        hours.setText("12");
        dialogs.showForm(
                "Pin the policy of cell " + cell,
                "Split spreads the cell's messages over the shards. Direct sends each only to the nodes with a friend. A cap delays positions. When the pin ends, the nodes choose again."
                        + (crowd.isPresent() ? " The forecast is saved with it." : ""),
                "Pin",
                () -> {
                    PinRequest request = new PinRequest(
                            WireEnum.parse(CellMode.class, mode.getValue()).orElseThrow(),
                            cap.getText().isBlank() ? 0 : NumberInput.parseDecimal(cap.getText(), "The cap"),
                            NumberInput.parseDecimal(hours.getText(), "The hours") * 3_600);
                    actions.run(Action.change(
                                    "Pin",
                                    Icon.PIN,
                                    operator -> operator.pin(cell, request)
                                            .thenCompose(pinned -> crowd.map(
                                                            expected -> operator.saveForecast(cell, expected))
                                                    .orElseGet(Futures::done))
                                            .thenApply(done -> "Cell " + cell + " is pinned to "
                                                    + request.policy().words() + "."))
                            .operatorOnly()
                            .on("cell " + cell));
                    return Futures.done();
                },
                Widgets.evenColumns(
                        Dialogs.labelled("Mode", mode),
                        Dialogs.labelled("Cap, in seconds", cap),
                        Dialogs.labelled("For how many hours", hours)));
    }
}
