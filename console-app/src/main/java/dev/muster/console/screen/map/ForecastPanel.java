package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.text.Formats;
import dev.muster.console.text.NumberInput;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.nearby.cells.CellLoad;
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
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Forecasts the load of a crowd in the selected cell, and shows the load that was measured there. */
final class ForecastPanel extends VBox {
    private static final double HEIGHT = 268;
    private static final double FIELD_PIXELS = 60;
    private static final List<String> PAGES = List.of("Forecast", "What happened");

    private final CellViewModel cell;
    private final ForecastViewModel model = new ForecastViewModel();
    private final BooleanProperty open = new SimpleBooleanProperty();
    private final TextField people = field("people", "50,000");
    private final TextField interval = field("interval", "30");
    private final TextField friends = field("friends", "20");
    private final TextField exact = field("exact", "100");
    private final TextField nodes = field("nodes", "");
    private final StatusLabel verdict = Widgets.withId("forecast-verdict", new StatusLabel());
    private final Label assumptions = Widgets.withId("assumptions", Widgets.paragraph("", Css.CAPTION));
    private final SegmentedControl<String> page;
    private final DataTable<Forecast.Row> rows;
    private final DataTable<ForecastViewModel.PeakComparison> comparisons;

    ForecastPanel(ActionButtons buttons, CellViewModel cell) {
        this.cell = cell;
        page = new SegmentedControl<>(buttons, Icon.FORECAST, PAGES, name -> name);
        rows = new DataTable<>(
                "forecast",
                "Under each policy",
                buttons,
                Forecast.Row::policy,
                List.of(
                        policyColumn(),
                        Column.figure("Publishes/s", 92, row -> row.load().publishes(), Formats::rate),
                        Column.figure("Deliveries/s", 92, row -> row.load().deliveries(), Formats::rate),
                        Column.figure("Pushes/s", 76, row -> row.load().pushes(), Formats::rate),
                        Column.status("First limit", 232, ForecastViewModel::limit)));
        comparisons = new DataTable<>(
                "outcomes",
                "Measured (forecast)",
                buttons,
                comparison -> comparison.peak().policy(),
                List.of(
                        Column.text(
                                "Policy",
                                104,
                                comparison -> comparison.peak().policy().words()),
                        Column.text(
                                "Busiest at",
                                104,
                                comparison -> Formats.time(comparison.peak().at())),
                        comparisonColumn("People", CellLoad::users),
                        comparisonColumn("Publishes/s", CellLoad::publishes),
                        comparisonColumn("Deliveries/s", CellLoad::deliveries),
                        comparisonColumn("Pushes/s", CellLoad::pushes)));
        Button save = buttons.iconOnly(Action.change(
                        "Save the forecast",
                        Icon.SAVE,
                        operator -> operator.saveForecast(cell.requireReport().cell(), typedCrowd(), typedNodes())
                                .thenApply(saved -> "It is kept for 7 days, beside what happens."))
                .operatorOnly()
                .on(cell::name));
        verdict.setWrapText(true);
        verdict.setMinHeight(USE_PREF_SIZE);
        VBox form = Widgets.panel(
                Widgets.hbox(page, Widgets.spacer(), save),
                Widgets.columns(
                        List.of(25, 22, 17, 20, 16),
                        Dialogs.labelled("People", people),
                        Dialogs.labelled("Interval, s", interval),
                        Dialogs.labelled("Friends", friends),
                        Dialogs.labelled("Exact, %", exact),
                        Dialogs.labelled("Nodes", nodes)),
                verdict,
                Widgets.scrolling(assumptions));
        getChildren().add(Widgets.growing(Widgets.columns(List.of(36, 64), form, new StackPane(rows, comparisons))));
        setMinHeight(HEIGHT);
        Widgets.runNowAndOnChange(
                this::refresh,
                open,
                page.chosen(),
                people.textProperty(),
                interval.textProperty(),
                friends.textProperty(),
                exact.textProperty(),
                nodes.textProperty());
    }

    ReadOnlyBooleanProperty open() {
        return open;
    }

    void toggle() {
        Forecast saved = cell.requireReport().forecast();
        if (!open.get() && saved != null) {
            people.setText(Formats.count(saved.crowd().people()));
            interval.setText(Double.toString(saved.crowd().intervalSeconds()).replaceFirst("\\.0$", ""));
            friends.setText(Integer.toString(saved.crowd().friends()));
            exact.setText(Integer.toString(saved.crowd().exactPercent()));
        }
        // A number from an earlier forecast could count on nodes that have gone since.
        nodes.clear();
        open.set(!open.get());
        people.requestFocus();
    }

    /** Returns the forecast for what the user typed, if the panel is open and the input is valid. */
    Optional<Forecast> forecast() {
        return model.forecast().filter(any -> open.get());
    }

    void refresh() {
        open.set(open.get() && cell.isPicked());
        Widgets.setShown(this, open.get());
        boolean showsForecast = page.chosen().get().equals(PAGES.get(0));
        rows.setVisible(showsForecast);
        comparisons.setVisible(!showsForecast);
        model.update(cell.feed().value(), this::typedCrowd, this::typedNodes);
        cell.feed()
                .value()
                .ifPresent(report ->
                        nodes.setPromptText(Integer.toString(report.ground().nodes())));
        verdict.show(showsForecast ? model.verdict() : model.savedForecastStatus());
        assumptions.setText(model.assumptions());
        rows.show(model.rows(), "Enter the crowd that you expect.");
        comparisons.show(
                model.comparisons(),
                "Nothing yet. A cell's busiest stretch is recorded once it has held 50 users for a minute.");
    }

    private Forecast.Crowd typedCrowd() {
        return new Forecast.Crowd(
                NumberInput.parseInt(people.getText(), "People"),
                NumberInput.parseDecimal(interval.getText(), "The interval"),
                NumberInput.parseInt(friends.getText(), "Friends there"),
                NumberInput.parseInt(exact.getText(), "The exact share"));
    }

    /** A pin marks the recommended policy. A copy or an export says so in words. */
    private Column<Forecast.Row> policyColumn() {
        return Column.<Forecast.Row>text(
                        "Policy", 172, row -> row.policy().words() + (model.isRecommended(row) ? " (recommended)" : ""))
                .withGraphic(() -> {
                    Label label = Widgets.text("");
                    label.setContentDisplay(ContentDisplay.RIGHT);
                    Node pin = Widgets.withId("recommended", Icon.PIN.node());
                    return new Column.Graphic<>(label, row -> {
                        label.setText(row.policy().words());
                        label.setGraphic(model.isRecommended(row) ? pin : null);
                    });
                });
    }

    /** Null for as many as there are now. */
    private @Nullable Long typedNodes() {
        return nodes.getText().isBlank() ? null : Long.valueOf(NumberInput.parseInt(nodes.getText(), "Nodes"));
    }

    private static Column<ForecastViewModel.PeakComparison> comparisonColumn(
            String title, ToDoubleFunction<CellLoad> figure) {
        return new Column<>(
                title,
                116,
                true,
                comparison -> comparison.format(figure),
                Comparator.comparingDouble(
                        comparison -> figure.applyAsDouble(comparison.peak().load())),
                null);
    }

    private static TextField field(String name, String text) {
        TextField field = Widgets.field("crowd-" + name, name);
        field.setText(text);
        field.setPrefWidth(FIELD_PIXELS);
        return field;
    }
}
