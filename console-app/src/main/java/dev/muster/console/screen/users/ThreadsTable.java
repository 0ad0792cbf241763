package dev.muster.console.screen.users;

import dev.muster.console.data.FeedState;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.core.ops.UserThreads;
import java.util.List;

/** Lists a user's threads with their counts. It never shows the text of messages. */
record ThreadsTable(DataTable<UserThreads.ThreadSummary> table) {
    ThreadsTable(ActionButtons buttons) {
        this(new DataTable<>(
                "user-threads",
                "Latest threads",
                buttons,
                UserThreads.ThreadSummary::thread,
                List.of(
                        Column.text("Thread", 280, summary -> summary.thread().value()),
                        Column.text(
                                "With",
                                160,
                                summary -> summary.with() == null
                                        ? "A group"
                                        : summary.with().value()),
                        Column.figure("Members", 88, UserThreads.ThreadSummary::members, Formats::count),
                        Column.figure("Messages", 88, UserThreads.ThreadSummary::messages, Formats::count),
                        Column.figure("Unread", 80, UserThreads.ThreadSummary::unread, Formats::count),
                        Column.text("Muted", 72, summary -> summary.muted() ? "Yes" : "No"),
                        Column.figure("Last message", 192, UserThreads.ThreadSummary::lastAt, Formats::dateAndTime))));
    }

    void show(FeedState<UserThreads> state) {
        table.show(
                state.fresh().map(UserThreads::threads).orElse(List.of()),
                state.fresh()
                        .map(none -> "This user is in no thread.")
                        .or(state::problem)
                        .orElse("Reading…"));
    }
}
