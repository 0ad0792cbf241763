package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.live.Typed;
import dev.muster.console.screen.Context;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Facts;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.console.widget.StatusLabel;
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

/** The picked cell's load and policy, and what can be done about them. */
final class CellPanel extends VBox {
    private final Context context;
    private final CellViewModel model;
    private final Function<Bounds, String> near;
    private final Label title = Parts.named("cell-title", Parts.text("", Css.STRONG));
    private final Facts facts = Parts.named("cell-facts", new Facts());
    private final StatusLabel adoption = Parts.named("adoption", new StatusLabel());

    CellPanel(Context context, CellViewModel model, ForecastPanel forecast, Function<Bounds, String> near) {
        super(Css.STEP / 2);
        this.context = context;
        this.model = model;
        this.near = near;
        Buttons buttons = context.buttons();
        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        facts.setVgap(Css.STEP / 4);
        HBox tools = Parts.line(
                buttons.of(Action.show("Forecast", Icon.FORECAST, forecast::toggle)),
                buttons.of(Action.prepare("Pin…", Icon.PIN, () -> askToPin(forecast))),
                buttons.of(Action.change(
                        "Unpin",
                        Icon.UNLOCKED,
                        operator -> operator.unpin(model.required().cell())
                                .thenApply(done -> "The nodes choose this cell's policy again."))));
        VBox.setMargin(tools, new Insets(Css.STEP / 2, 0, 0, 0));
        getChildren()
                .addAll(
                        Parts.line(
                                title,
                                Parts.gap(),
                                buttons.icon(Action.show("Close the cell", Icon.CLOSE, model::drop))),
                        facts,
                        adoption,
                        tools);
    }

    void refresh() {
        title.setText(model.bounds()
                .map(box -> "Cell " + model.required().cell() + ", near " + near.apply(box))
                .orElse("Cell"));
        facts.show(model.facts());
        adoption.show(model.adoption());
    }

    private void askToPin(ForecastPanel forecast) {
        String cell = model.required().cell();
        Optional<Forecast.Crowd> crowd = forecast.crowd();
        CellPolicy offered = forecast.suggested().orElse(model.required().line().policy());
        Choice mode = new Choice("pin-mode", offered.mode().word());
        mode.offer(Arrays.stream(CellMode.values()).map(WireEnum::word).toList());
        mode.setMaxWidth(Double.MAX_VALUE);
        TextField cap = Parts.field("pin-cap", "None");
        cap.setText(offered.cap().isZero() ? "" : Long.toString(offered.cap().toSeconds()));
        TextField hours = Parts.field("pin-hours", "");
        hours.setText("12");
        context.sheets()
                .ask(
                        "Pin the policy of cell " + cell,
                        "Split spreads the cell's messages over the shards. Direct sends each only to the nodes with a friend. A cap delays positions. When the pin ends, the nodes choose again."
                                + (crowd.isPresent() ? " The forecast is saved with it." : ""),
                        "Pin",
                        () -> {
                            PinRequest order = new PinRequest(
                                    WireEnum.parse(CellMode.class, mode.getValue())
                                            .orElseThrow(),
                                    cap.getText().isBlank() ? 0 : Typed.decimal(cap.getText(), "The cap"),
                                    Typed.decimal(hours.getText(), "The hours") * 3_600);
                            context.actions()
                                    .run(Action.change(
                                            "Pin",
                                            Icon.PIN,
                                            operator -> operator.pin(cell, order)
                                                    .thenCompose(pinned -> crowd.map(
                                                                    coming -> operator.saveForecast(cell, coming))
                                                            .orElseGet(Futures::done))
                                                    .thenApply(done -> "Cell " + cell + " is pinned to "
                                                            + order.policy().words() + ".")));
                            return Futures.done();
                        },
                        Parts.evenColumns(
                                Sheets.labelled("Mode", mode),
                                Sheets.labelled("Cap, in seconds", cap),
                                Sheets.labelled("For how many hours", hours)));
    }
}
