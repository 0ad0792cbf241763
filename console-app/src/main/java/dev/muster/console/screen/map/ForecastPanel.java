package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.live.Typed;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Switch;
import dev.muster.console.widget.Table;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.Forecast;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** What a crowd would cost in the picked cell, and what one did. */
final class ForecastPanel extends VBox {
    private static final double PIXELS = 268;
    private static final double FIELD_PIXELS = 76;
    private static final List<String> PAGES = List.of("Forecast", "What happened");

    private final CellViewModel cell;
    private final ForecastViewModel model = new ForecastViewModel();
    private final BooleanProperty open = new SimpleBooleanProperty();
    private final TextField people = field("people", "50,000");
    private final TextField interval = field("interval", "30");
    private final TextField friends = field("friends", "20");
    private final TextField exact = field("exact", "100");
    private final StatusLabel verdict = Parts.named("forecast-verdict", new StatusLabel());
    private final Label assumptions = Parts.named("assumptions", Parts.paragraph("", Css.CAPTION));
    private final Switch<String> page;
    private final Table<Forecast.Row> rows;
    private final Table<ForecastViewModel.Outcome> outcomes;

    ForecastPanel(Buttons buttons, CellViewModel cell) {
        this.cell = cell;
        page = new Switch<>(buttons, Icon.FORECAST, PAGES, name -> name);
        rows = new Table<>(
                "forecast",
                "Under each policy",
                buttons,
                Forecast.Row::policy,
                List.of(
                        Column.text("Policy", 156, row -> row.policy().words()),
                        Column.figure("Publishes/s", 92, row -> row.load().publishes(), Words::rate),
                        Column.figure("Deliveries/s", 92, row -> row.load().deliveries(), Words::rate),
                        Column.figure("Pushes/s", 80, row -> row.load().pushes(), Words::rate),
                        Column.status("First limit", 232, ForecastViewModel::limit)));
        outcomes = new Table<>(
                "outcomes",
                "Measured (forecast)",
                buttons,
                outcome -> outcome.peak().policy(),
                List.of(
                        Column.text(
                                "Policy",
                                104,
                                outcome -> outcome.peak().policy().words()),
                        Column.text(
                                "Busiest at",
                                104,
                                outcome -> Words.time(outcome.peak().at())),
                        beside("People", CellLoad::users),
                        beside("Publishes/s", CellLoad::publishes),
                        beside("Deliveries/s", CellLoad::deliveries),
                        beside("Pushes/s", CellLoad::pushes)));
        Button save = buttons.icon(Action.change(
                "Save the forecast",
                Icon.SAVE,
                operator -> operator.saveForecast(cell.required().cell(), typed())
                        .thenApply(saved -> "It is kept for 7 days, beside what happens.")));
        verdict.setWrapText(true);
        verdict.setMinHeight(USE_PREF_SIZE);
        VBox form = Parts.panel(
                Parts.line(page, Parts.gap(), save),
                Parts.evenColumns(
                        Sheets.labelled("People", people),
                        Sheets.labelled("Interval, s", interval),
                        Sheets.labelled("Friends there", friends),
                        Sheets.labelled("Exact, %", exact)),
                verdict,
                Parts.scrolling(assumptions));
        getChildren().add(Parts.growing(Parts.columns(List.of(37, 63), form, new StackPane(rows, outcomes))));
        setMinHeight(PIXELS);
        Parts.watch(
                this::refresh,
                open,
                page.chosen(),
                people.textProperty(),
                interval.textProperty(),
                friends.textProperty(),
                exact.textProperty());
    }

    ReadOnlyBooleanProperty open() {
        return open;
    }

    void toggle() {
        Forecast saved = cell.required().forecast();
        if (!open.get() && saved != null) {
            people.setText(Words.count(saved.crowd().people()));
            interval.setText(Double.toString(saved.crowd().intervalSeconds()).replaceFirst("\\.0$", ""));
            friends.setText(Integer.toString(saved.crowd().friends()));
            exact.setText(Integer.toString(saved.crowd().exactPercent()));
        }
        open.set(!open.get());
        people.requestFocus();
    }

    /** While it is open, and what has been typed makes sense. */
    Optional<Forecast.Crowd> crowd() {
        return model.forecast().filter(any -> open.get()).map(Forecast::crowd);
    }

    /** The selected row's policy, or else the one that the nodes would choose for this crowd. */
    Optional<CellPolicy> suggested() {
        return model.forecast()
                .filter(any -> open.get())
                .map(forecast -> rows.selected().get().map(Forecast.Row::policy).orElseGet(forecast::unpinned));
    }

    void refresh() {
        open.set(open.get() && cell.isPicked());
        Parts.show(this, open.get());
        boolean ahead = page.chosen().get().equals(PAGES.get(0));
        rows.setVisible(ahead);
        outcomes.setVisible(!ahead);
        model.update(cell.feed().value(), this::typed);
        verdict.show(ahead ? model.verdict() : model.basis());
        assumptions.setText(model.assumptions());
        rows.show(model.rows(), "Enter the crowd that you expect.");
        outcomes.show(
                model.outcomes(),
                "Nothing yet. A cell's busiest stretch is recorded once it has held 50 users for a minute.");
    }

    private Forecast.Crowd typed() {
        return new Forecast.Crowd(
                Typed.whole(people.getText(), "People"),
                Typed.decimal(interval.getText(), "The interval"),
                Typed.whole(friends.getText(), "Friends there"),
                Typed.whole(exact.getText(), "The exact share"));
    }

    private static Column<ForecastViewModel.Outcome> beside(String title, ToDoubleFunction<CellLoad> figure) {
        return new Column<>(
                title,
                116,
                true,
                outcome -> outcome.words(figure),
                Comparator.comparingDouble(
                        outcome -> figure.applyAsDouble(outcome.peak().load())),
                null);
    }

    private static TextField field(String name, String text) {
        TextField field = Parts.field("crowd-" + name, name);
        field.setText(text);
        field.setPrefWidth(FIELD_PIXELS);
        return field;
    }
}
