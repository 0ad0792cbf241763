package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.text.Formats;
import dev.muster.console.text.Moments;
import dev.muster.console.text.NumberInput;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.styles.Icon;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javafx.scene.control.TextField;

/** Asks for a cell's pin, and makes it. */
record PinDialog(Dialogs dialogs, ActionRegistry actions, Supplier<Instant> clock) {
    /** It starts from the forecast's recommendation, or with no forecast from the cell's present policy. */
    void show(CellReport report, Optional<Forecast> forecast) {
        String cell = report.cell();
        CellPolicy offered = forecast.map(known -> known.recommended().policy())
                .orElse(report.line().policy());
        Dropdown mode = new Dropdown("pin-mode", offered.mode().word());
        mode.setOptions(Arrays.stream(CellMode.values()).map(WireEnum::word).toList());
        mode.setMaxWidth(Double.MAX_VALUE);
        TextField cap = Widgets.field("pin-cap", "None");
        cap.setText(offered.cap().isZero() ? "" : Long.toString(offered.cap().toSeconds()));
        TextField start = Widgets.field("pin-start", "Now, or 18:00, or tomorrow 14:30");
        TextField hours = Widgets.field("pin-hours", "");
        hours.setText("12");
        dialogs.showForm(
                "Pin the policy of cell " + cell,
                "Split spreads the cell's messages over the shards. Direct sends each only to the nodes with a friend. A cap delays positions. When the pin ends, the nodes choose again."
                        + (forecast.isPresent()
                                ? " This is the policy that the forecast recommends, and the forecast is saved with it."
                                : ""),
                "Pin",
                () -> {
                    PinRequest request = new PinRequest(
                            WireEnum.parse(CellMode.class, mode.getValue()).orElseThrow(),
                            cap.getText().isBlank() ? 0 : NumberInput.parseDecimal(cap.getText(), "The cap"),
                            NumberInput.parseDecimal(hours.getText(), "The hours") * 3_600);
                    Optional<Instant> from = laterTime(start.getText());
                    actions.run(Action.change("Pin", Icon.PIN, operator -> pin(operator, cell, request, from, forecast))
                            .operatorOnly()
                            .on("cell " + cell));
                    return Futures.done();
                },
                Widgets.evenColumns(Dialogs.labelled("Mode", mode), Dialogs.labelled("Cap, in seconds", cap)),
                Widgets.evenColumns(
                        Dialogs.labelled("Starting (" + Formats.zoneName(clock.get()) + ")", start),
                        Dialogs.labelled("For how many hours", hours)));
    }

    /** Empty for now. */
    private Optional<Instant> laterTime(String typed) {
        Instant now = clock.get();
        return Optional.of(typed)
                .filter(text -> !text.isBlank())
                .map(text -> Moments.parseFuture(text, now))
                .filter(time -> time.isAfter(now));
    }

    private static CompletableFuture<String> pin(
            Operator operator, String cell, PinRequest request, Optional<Instant> from, Optional<Forecast> forecast) {
        return from.map(start -> operator.pinLater(cell, start, request))
                .orElseGet(() -> operator.pin(cell, request))
                .thenCompose(pinned -> forecast.map(known -> operator.saveForecast(
                                cell, known.crowd(), (long) known.ground().nodes()))
                        .orElseGet(Futures::done))
                .thenApply(done -> "Cell " + cell + (from.isPresent() ? " will be" : " is") + " pinned to "
                        + request.policy().words()
                        + from.map(start -> " from " + Formats.dateAndTime(start))
                                .orElse("") + ".");
    }
}
