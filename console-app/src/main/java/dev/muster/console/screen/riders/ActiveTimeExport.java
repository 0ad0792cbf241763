package dev.muster.console.screen.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.text.PathInput;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.text.Spreadsheet;
import dev.muster.core.text.Timestamps;
import dev.muster.styles.Icon;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import javafx.scene.control.TextField;

/** Asks for a range of days and a file, and writes every rider's active time there. */
record ActiveTimeExport(Dialogs dialogs, ActionRegistry actions, SharedFeeds sharedFeeds) {
    private static final int DAYS = 7;

    void open() {
        TextField from = Widgets.field("report-from", "The same as the last");
        TextField to = Widgets.field("report-to", "Today");
        TextField file = Widgets.field("file", "");
        file.setText("~/active-time.csv");
        from.setText(LocalDate.ofInstant(sharedFeeds.now(), Formats.zone())
                .minusDays(DAYS - 1)
                .toString());
        dialogs.showForm(
                "Export active time",
                "A CSV file with a row for each rider and each day on which they had any, in seconds.",
                "Save",
                () -> {
                    String typed = file.getText();
                    return report(from.getText(), to.getText())
                            .thenApplyAsync(report -> "Wrote "
                                    + Formats.count(report.days().size(), "row") + " to "
                                    + PathInput.writeNew(typed, Spreadsheet.file(report.rows())) + ".")
                            .thenAcceptAsync(
                                    wrote -> actions.run(Action.read(
                                            "Export active time", Icon.EXPORT, () -> completedFuture(wrote))),
                                    sharedFeeds.loop());
                },
                Widgets.evenColumns(Dialogs.labelled("First day", from), Dialogs.labelled("Last day", to)),
                Dialogs.labelled("File", file));
    }

    private CompletableFuture<RiderQueries.Timesheet> report(String from, String to) {
        return sharedFeeds
                .inspector()
                .riders()
                .report(
                        from.isBlank() ? null : Timestamps.date(from, "The first day"),
                        to.isBlank() ? null : Timestamps.date(to, "The last day"),
                        rows -> {});
    }
}
