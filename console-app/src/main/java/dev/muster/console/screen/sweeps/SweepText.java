package dev.muster.console.screen.sweeps;

import static java.util.stream.Collectors.joining;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.text.Json;
import dev.muster.styles.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Formats a sweep's report. */
final class SweepText {
    private SweepText() {}

    static String mode(SweepReport report) {
        return report.applied() ? "Apply" : "Dry run";
    }

    static Status phase(SweepReport report) {
        Tone tone = switch (report.phase()) {
            case RUNNING -> Tone.BUSY;
            case PAUSED, ABORTED -> Tone.NEUTRAL;
            case DONE -> Tone.GOOD;
            case INCOMPLETE -> Tone.ERROR;
        };
        return new Status(
                tone,
                report.phase() == SweepReport.Phase.RUNNING && report.waiting() != null
                        ? "Waiting"
                        : Formats.label(report.phase()));
    }

    static Status result(SweepReport report) {
        Status outcome = outcome(report);
        return new Status(
                outcome.tone() == Tone.GOOD && report.passedOver() > 0 ? Tone.WARNING : outcome.tone(),
                outcome.text() + report.passedOverInWords());
    }

    private static Status outcome(SweepReport report) {
        String checked = Formats.count(report.checked(), "account");
        String found = Arrays.stream(Finding.values())
                .filter(finding -> report.findings().getOrDefault(finding, 0L) > 0)
                .map(finding -> Formats.count(report.findings().get(finding)) + " " + finding.word())
                .collect(joining(", "));
        String repaired = report.applied()
                ? " Repaired " + Formats.count(report.repaired(), "account") + "."
                : " Nothing was changed.";
        return switch (report.phase()) {
            case RUNNING, PAUSED ->
                report.waiting() == null
                        ? new Status(
                                Tone.BUSY,
                                "Sweeping " + report.plan().scope() + " at "
                                        + report.plan().intensity().word() + " intensity: " + checked
                                        + " checked so far.")
                        : new Status(Tone.NEUTRAL, "Waiting after " + checked + ". " + report.waiting());
            case ABORTED -> new Status(Tone.NEUTRAL, "Aborted after " + checked + "." + repaired);
            case INCOMPLETE ->
                new Status(Tone.ERROR, "Incomplete after " + checked + "." + repaired + " " + report.problem());
            case DONE ->
                found.isEmpty()
                        ? new Status(
                                Tone.GOOD,
                                "Checked " + checked + " (" + Formats.count(report.online()) + " online, "
                                        + Formats.count(report.away()) + " away) and found nothing wrong.")
                        : new Status(
                                report.applied() ? Tone.GOOD : Tone.WARNING,
                                "Checked " + checked + " and found " + found + "." + repaired);
        };
    }

    /** Returns the whole report as plain text, to attach to an incident report. */
    static String export(String deployment, SweepReport report) {
        List<String> lines = new ArrayList<>(List.of(
                "Sweep " + report.id() + " of " + deployment,
                result(report).text(),
                "",
                "Mode: " + mode(report) + ", at " + report.plan().intensity().word() + " intensity",
                "Scope: " + report.plan().scope(),
                "By: " + report.by().name(),
                "Reason: " + report.by().reason(),
                "Started: " + Formats.dateAndTime(report.startedAt()),
                "Ended: " + Formats.dateAndTime(report.endedAt()),
                ""));
        report.segments()
                .forEach(segment -> lines.add("Segment " + segment.id() + ": " + Formats.percent(segment.progress())
                        + ", " + Formats.count(segment.checked(), "account")
                        + (segment.problem() == null ? "" : ". " + segment.problem())));
        for (Finding finding : Finding.values()) {
            List<UserId> samples = report.samples().getOrDefault(finding, List.of());
            lines.add("Finding " + finding.word() + ": "
                    + Formats.count(report.findings().getOrDefault(finding, 0L))
                    + (samples.isEmpty() ? "" : ", such as " + Json.write(samples)));
        }
        return String.join("\n", lines) + "\n";
    }
}
