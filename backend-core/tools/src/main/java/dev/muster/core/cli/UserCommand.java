package dev.muster.core.cli;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.text.Durations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        description = "Explain why a user shows as online, away or offline.",
        footer = "%nExamples:%n  muster user ada%n  muster user ada --seen-by bo --redis redis-1:6379")
final class UserCommand extends OperatorCommand {
    @Parameters(paramLabel = "ID", description = "The user's id. Put -- before one that starts with a dash.")
    private String id = "";

    @Option(names = "--seen-by", paramLabel = "ID", description = "Explain instead how this other user sees them.")
    private @Nullable String viewer;

    @Override
    public Integer call() {
        UserId user = new UserId(id);
        try {
            return super.call();
        } catch (Unavailable e) {
            return show(UserReport.unreachable(user, Instant.now(), Futures.message(e), null));
        }
    }

    @Override
    int run(Inspector inspector, Operator operator) {
        if (viewer == null) {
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
        return report.verdict().kind() == Verdict.Kind.UNREACHABLE ? Exit.UNREACHABLE : Exit.DONE;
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
                + devices + events;
    }
}
