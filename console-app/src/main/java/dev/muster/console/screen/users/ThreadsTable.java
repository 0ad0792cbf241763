package dev.muster.console.screen.users;

import dev.muster.console.live.Reading;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Table;
import dev.muster.core.ops.UserThreads;
import java.util.List;

/** A user's threads, as counts. */
record ThreadsTable(Table<UserThreads.ThreadSummary> table) {
    ThreadsTable(Context context) {
        this(new Table<>(
                "user-threads",
                "Latest threads",
                context.buttons(),
                UserThreads.ThreadSummary::thread,
                List.of(
                        Column.text("Thread", 280, line -> line.thread().value()),
                        Column.text(
                                "With",
                                160,
                                line -> line.with() == null
                                        ? "A group"
                                        : line.with().value()),
                        Column.figure("Members", 88, UserThreads.ThreadSummary::members, Words::count),
                        Column.figure("Messages", 88, UserThreads.ThreadSummary::messages, Words::count),
                        Column.figure("Unread", 80, UserThreads.ThreadSummary::unread, Words::count),
                        Column.text("Muted", 72, line -> line.muted() ? "Yes" : "No"),
                        Column.figure("Last message", 192, UserThreads.ThreadSummary::lastAt, Words::dateAndTime))));
    }

    void show(Reading<UserThreads> reading) {
        table.show(
                reading.fresh().map(UserThreads::threads).orElse(List.of()),
                reading.fresh()
                        .map(none -> "This user is in no thread.")
                        .or(reading::problem)
                        .orElse("Reading…"));
    }
}
