package dev.muster.core.cli;

import static java.time.Duration.ofDays;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.archive.Event;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "events",
        description = "Print the timeline and the audit log, oldest first. Times are in UTC.",
        footer =
                "%nExamples:%n  muster events%n  muster events --since 7d --user ada%n  muster events --from 2030-01-31T03:00:00Z --to 2030-01-31T03:30:00Z")
final class EventsCommand extends OperatorCommand {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "How far back to go from --to, up to 31d. Default: 24h.")
    private @Nullable Duration since;

    @Option(names = "--from", paramLabel = "TIME", description = "The start, in ISO 8601, in place of --since.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The end, in ISO 8601. Default: now.")
    private @Nullable String to;

    @Option(names = "--user", paramLabel = "ID", description = "Only the audit log's entries about this user.")
    private @Nullable String user;

    @Option(names = "--audit", description = "Only the audit log.")
    private boolean auditOnly;

    @Override
    int run(Inspector inspector, Operator operator) {
        Events found =
                Futures.join(user == null ? inspector.events(range()) : inspector.events(range(), new UserId(user)));
        List<Event> events = found.events().stream()
                .filter(event -> !auditOnly || event.kind() == Event.Kind.AUDIT)
                .toList();
        print(
                new Events(events, found.truncated()),
                () -> events.isEmpty() ? "Nothing was recorded in this range." : table(events));
        if (found.truncated() != null) {
            progress("The oldest part of this range is left out. Narrow it with --from and --to.");
        }
        return Exit.DONE;
    }

    private TimeRange range() {
        if (from != null && since != null) {
            throw Refusal.badInput("Give --from or --since, not both.");
        }
        Instant end = to == null ? Instant.now() : Timestamps.parse(to, "--to");
        return from == null
                ? TimeRange.last(requireNonNullElse(since, ofDays(1)), end)
                : new TimeRange(Timestamps.parse(from, "--from"), end);
    }

    private static String table(List<Event> events) {
        TextTable table = new TextTable("WHEN", "KIND", "LASTED", "BY", "WHAT");
        for (int i = events.size() - 1; i >= 0; i--) {
            Event event = events.get(i);
            Author by = event.by();
            table.add(
                    event.at().truncatedTo(ChronoUnit.SECONDS),
                    event.kind(),
                    event.length() == null ? null : Durations.words(event.length()),
                    by == null ? null : TextTable.printable(by.name()),
                    TextTable.printable(
                            event.text() + (by == null || by.reason().isEmpty() ? "" : " Reason: " + by.reason())));
        }
        return table.toString().stripLeading();
    }
}
