package dev.muster.core.cli;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeliveryReport;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Json;
import dev.muster.core.text.Timestamps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        description = "Explain why a user shows as online, away or offline.",
        footer = "%nExamples:%n  muster user ada%n  muster user ada --seen-by bo --redis redis-1:6379"
                + "%n  muster user ada --at 2030-01-31T12:00:00Z%n  muster user ada --thread THREAD --seq 7")
final class UserCommand extends OperatorCommand {
    @Parameters(paramLabel = "ID", description = "The user's id. Put -- before one that starts with a dash.")
    private String id = "";

    @Option(names = "--seen-by", paramLabel = "ID", description = "Explain instead how this other user sees them.")
    private @Nullable String viewer;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "Also say whether they were connected then, such as 2030-01-31T12:00:00Z. Needs presence.history.")
    private @Nullable String at;

    @Option(
            names = "--thread",
            paramLabel = "ID",
            description = "Explain instead why a message in this thread did or did not reach them.")
    private @Nullable String thread;

    @Option(names = "--seq", paramLabel = "N", description = "With --thread: the message's number. Default: the last.")
    private @Nullable Long seq;

    @Override
    public Integer call() {
        UserId user = new UserId(id);
        if (Stream.of(viewer, at, thread).filter(Objects::nonNull).count() > 1) {
            throw Refusal.badInput("Give only one of --seen-by, --at and --thread.");
        } else if (seq != null && thread == null) {
            throw Refusal.badInput("--seq needs --thread.");
        }
        try {
            return super.call();
        } catch (Unavailable e) {
            return show(UserReport.unreachable(user, Instant.now(), Futures.message(e), null));
        }
    }

    @Override
    int run(Inspector inspector, Operator operator) {
        if (thread != null) {
            DeliveryReport delivery =
                    Futures.join(inspector.users().delivery(new UserId(id), new ThreadId(thread), seq));
            print(delivery, () -> text(delivery));
            return Exit.DONE;
        } else if (at != null) {
            UserMoment moment =
                    Futures.join(inspector.users().connectedAt(new UserId(id), Timestamps.parse(at, "--at")));
            return show(Futures.join(inspector.user(new UserId(id))), moment);
        } else if (viewer == null) {
            return show(Futures.join(inspector.user(new UserId(id))));
        }
        SeenBy seen = Futures.join(inspector.seenBy(new UserId(id), new UserId(viewer)));
        print(
                seen,
                () -> viewer + " sees " + id + " as " + seen.state() + ". " + seen.presenceReason() + "\n"
                        + (seen.nearby() ? "Nearby. " : "Not nearby. ") + seen.nearbyReason());
        return Exit.DONE;
    }

    private int show(UserReport report) {
        print(report, () -> text(report));
        return exitCode(report);
    }

    /** In JSON the moment takes the place of the report's own {@code at}, which becomes {@code readAt}. */
    private int show(UserReport report, UserMoment moment) {
        ObjectNode json = Json.read(Json.write(report), ObjectNode.class);
        json.set("readAt", json.get("at"));
        print(json.putPOJO("at", moment), () -> text(report) + "\n" + text(moment));
        return exitCode(report);
    }

    private static int exitCode(UserReport report) {
        return report.verdict().kind() == Verdict.Kind.UNREACHABLE ? Exit.UNREACHABLE : Exit.DONE;
    }

    private static String text(UserMoment moment) {
        TextTable sessions = new TextTable("DEVICE", "FROM", "TO", "ENDED BY", "NODE", "CLIENT");
        moment.sessions()
                .forEach(session -> sessions.add(
                        session.device(),
                        session.from(),
                        session.to(),
                        session.cause(),
                        session.node(),
                        TextTable.printable(session.client())));
        return "At " + moment.time() + ": " + moment.text() + "\n" + sessions;
    }

    private static String text(DeliveryReport report) {
        return String.join(
                "\n",
                "Message " + report.seq() + " of " + report.lastSeq() + ", sent at "
                        + report.sentAt().truncatedTo(ChronoUnit.MILLIS)
                        + (report.from() == null ? "" : " by " + report.from()),
                report.text(),
                "",
                "Read up to: " + Objects.toString(report.readSeq(), "not a member"),
                "When it was sent: " + report.moment().text(),
                "Muted now: " + yesOrNo(report.muted()),
                "Blocks the sender now: " + yesOrNo(report.blocked()),
                "Webhook: " + report.webhook().text());
    }

    private static String yesOrNo(@Nullable Boolean fact) {
        return fact == null ? "not known" : fact ? "yes" : "no";
    }

    private static String text(UserReport report) {
        TextTable devices = new TextTable("DEVICE", "STATE", "NODE", "LEASE LEFT");
        report.devices()
                .forEach(device -> devices.add(
                        device.device(),
                        device.state(),
                        device.node(),
                        device.leaseMs() == null ? null : Durations.words(ofMillis(device.leaseMs()))));
        TextTable events = new TextTable("WHEN", "DEVICE", "EVENT", "STATE AFTER");
        report.events()
                .forEach(event -> events.add(
                        event.at().truncatedTo(ChronoUnit.SECONDS), event.device(), event.cause(), event.state()));
        String rooms = report.devices().stream()
                .flatMap(device -> Stream.ofNullable(device.rooms()))
                .flatMap(List::stream)
                .distinct()
                .map(RoomName::value)
                .collect(Collectors.joining(", "));
        return report.user() + ": " + report.verdict().kind().word() + "\n"
                + report.verdict().text() + "\n"
                + (report.recomputed() == null
                        ? ""
                        : "Stored: "
                                + (report.stored() == null
                                        ? "no record"
                                        : report.stored().word()) + ". By its leases: "
                                + report.recomputed().word() + ". "
                                + (report.next() == null ? "" : report.next().text()) + "\n")
                + devices + (rooms.isEmpty() ? "" : "Rooms: " + rooms + "\n")
                + (report.eventUnsent() == null
                        ? ""
                        : "The event of the latest change has yet to reach the receivers.\n")
                + events;
    }
}
