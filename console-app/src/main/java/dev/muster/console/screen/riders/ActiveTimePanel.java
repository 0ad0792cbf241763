package dev.muster.console.screen.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.text.PathInput;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.BarList;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Spreadsheet;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Shows one rider's active time for the last week, and exports that of all riders. */
final class ActiveTimePanel extends VBox {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE d MMM", Locale.US);
    private static final double FIGURE_PIXELS = 112;

    private final ActionRegistry actions;
    private final Dialogs dialogs;
    private final Loop loop;
    private final RidersViewModel model;
    private final TextField id = Widgets.field("rider-id", "Rider id");
    private final Label note = Widgets.withId("active-note", Widgets.text("", Css.CAPTION));
    private final Hyperlink search;
    private final BarList days = Widgets.withId("active-days", new BarList(FIGURE_PIXELS));

    ActiveTimePanel(ActionButtons buttons, Dialogs dialogs, Loop loop, Navigator navigator, RidersViewModel model) {
        super(Css.SPACING / 2);
        this.actions = buttons.actions();
        this.dialogs = dialogs;
        this.loop = loop;
        this.model = model;
        search = Widgets.link(
                "Search for ids and names that start so",
                () -> navigator.go(
                        ScreenName.USERS, model.rider().map(UserId::value).orElse("")));
        HBox.setHgrow(id, Priority.ALWAYS);
        id.setOnAction(event ->
                actions.run(Action.show("Show active time", Icon.SEARCH, () -> choose(new UserId(id.getText())))));
        getChildren()
                .addAll(
                        Widgets.hbox(
                                Widgets.unshrinkable(Widgets.text("Active time", Css.STRONG)),
                                id,
                                buttons.create(Action.show("Export all…", Icon.EXPORT, this::export), Css.FLAT)),
                        note,
                        new StackPane(days, search));
        Css.styled(this, Css.PANEL).setMinHeight(USE_PREF_SIZE);
    }

    void choose(UserId rider) {
        id.setText(rider.value());
        model.choose(rider);
    }

    /**
     * While another rider's days are loading, the bars are hidden but keep their space, so that the table above does
     * not resize.
     */
    void refresh() {
        note.setText(model.weekNote());
        search.setVisible(model.isUnknownRider());
        days.setVisible(!model.days().isEmpty());
        if (days.isVisible()) {
            days.show(model.days().stream()
                    .map(day -> new BarList.Bar(
                            DAY.format(day.date()),
                            model.share(day),
                            RidersViewModel.formatActiveTime(day.seconds()),
                            Tone.GOOD))
                    .toList());
        }
    }

    private void export() {
        TextField from = Widgets.field("report-from", "The same as the last");
        TextField to = Widgets.field("report-to", "Today");
        TextField file = Widgets.field("file", "");
        file.setText("~/active-time.csv");
        model.days().stream()
                .findFirst()
                .ifPresent(first -> from.setText(first.date().toString()));
        dialogs.showForm(
                "Export active time",
                "A CSV file with a row for each rider and each day on which they had any, in seconds.",
                "Save",
                () -> {
                    String typed = file.getText();
                    return model.report(from.getText(), to.getText())
                            .thenApplyAsync(report -> "Wrote "
                                    + Formats.count(report.days().size(), "row") + " to "
                                    + PathInput.writeNew(typed, Spreadsheet.file(report.rows())) + ".")
                            .thenAcceptAsync(
                                    wrote -> actions.run(Action.read(
                                            "Export active time", Icon.EXPORT, () -> completedFuture(wrote))),
                                    loop);
                },
                Widgets.evenColumns(Dialogs.labelled("First day", from), Dialogs.labelled("Last day", to)),
                Dialogs.labelled("File", file));
    }
}
