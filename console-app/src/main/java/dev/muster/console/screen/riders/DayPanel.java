package dev.muster.console.screen.riders;

import static java.util.Objects.requireNonNull;

import dev.muster.console.action.Action;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Timestamps;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** The chosen day of a rider: its shifts and gaps as a strip and as rows, and whether they add up to its total. */
final class DayPanel extends VBox {
    private static final double DATE_PIXELS = 104;
    private static final DateTimeFormatter WEEKDAY = DateTimeFormatter.ofPattern("EEEE", Locale.US);

    private final RiderViewModel model;
    private final Supplier<Instant> clock;
    private final TextField date = Widgets.field("shift-date", "Date");
    private final Label bounds = Widgets.text("", Css.CAPTION);
    private final StatusLabel verdict = Widgets.withId("day-total", new StatusLabel());
    private final DataTable<RiderDay.Period> table;
    private final ShiftStrip strip;
    private String dateShown = "";

    DayPanel(ActionButtons buttons, RiderViewModel model, Supplier<Instant> clock) {
        super(Css.SPACING);
        this.model = model;
        this.clock = clock;
        table = new DataTable<>(
                "shifts",
                "Shifts and gaps",
                buttons,
                RiderDay.Period::key,
                List.of(
                        Column.text("Period", 80, RiderDay.Period::name),
                        timeColumn("From", RiderDay.Period::from),
                        timeColumn("To", RiderDay.Period::to),
                        Column.figure(
                                "Length",
                                124,
                                RiderDay.Period::seconds,
                                seconds -> RiderText.activeTime(requireNonNull(seconds))),
                        Column.status("Why", 232, RiderDay.Period::why)));
        strip = Widgets.withId("shift-strip", new ShiftStrip(period -> table.select(period.key())));
        table.selected().addListener((selected, before, latest) -> strip.show(model.day(), latest, clock.get()));
        table.addTools(Widgets.withId(
                "copy-day",
                buttons.create(
                        ActionButtons.copyAction(
                                        "Copy for a ticket",
                                        () -> model.day()
                                                .orElseThrow(() -> Refusal.badInput(model.whyNoShifts()))
                                                .ticket())
                                .on(() -> model.rider().map(UserId::value).orElse("")),
                        Css.FLAT)));
        date.setPrefWidth(DATE_PIXELS);
        date.setOnAction(event -> buttons.actions()
                .run(Action.show(
                        "Show a day",
                        Icon.SEARCH,
                        () -> model.chooseDate(
                                date.getText().isBlank() ? null : Timestamps.date(date.getText(), "The day")))));
        HBox chooser = Widgets.unshrinkable(new HBox(
                Widgets.withId(
                        "day-before",
                        buttons.iconOnly(
                                Action.show("The rider's day before", Icon.PREVIOUS, () -> model.stepDate(-1)))),
                date,
                Widgets.withId(
                        "day-after",
                        buttons.iconOnly(Action.show("The rider's day after", Icon.NEXT, () -> model.stepDate(1))))));
        chooser.setAlignment(Pos.CENTER_LEFT);
        VBox picture = Widgets.panel(Widgets.hbox(chooser, bounds), strip, verdict);
        picture.setSpacing(Css.SPACING / 2);
        picture.setMinHeight(USE_PREF_SIZE);
        getChildren().addAll(picture, table);
    }

    void refresh() {
        Optional<RiderDay> day = model.day();
        String latest = model.date().map(LocalDate::toString).orElse("");
        // What the user is typing stays until the day itself changes.
        if (!latest.equals(dateShown)) {
            dateShown = latest;
            date.setText(latest);
        }
        bounds.setText(day.map(read -> WEEKDAY.format(read.date()) + ", from midnight to midnight in " + read.zone())
                .orElse(""));
        verdict.setVisible(day.isPresent());
        day.ifPresent(read -> verdict.show(read.verdict()));
        table.show(day.map(RiderDay::periods).orElse(List.of()), model.whyNoShifts());
        strip.show(day, table.selected().get(), clock.get());
    }

    private static Column<RiderDay.Period> timeColumn(String title, Function<RiderDay.Period, Instant> time) {
        return new Column<>(
                title,
                108,
                true,
                period -> period.time(time.apply(period), Formats::time),
                Comparator.comparing(time),
                null);
    }
}
