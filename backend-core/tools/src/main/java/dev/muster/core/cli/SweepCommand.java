package dev.muster.core.cli;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description =
                "Find accounts that a crash or a failover left inconsistent. Changes nothing unless --apply is given.",
        footer = "%nExamples:%n  muster sweep%n  muster sweep --apply --intensity low --redis redis-1:6379")
final class SweepCommand extends OperatorCommand {
    private static final Duration PROGRESS_EVERY = ofSeconds(2);

    @Option(names = "--apply", description = "Repair what is found.")
    private boolean apply;

    @Option(
            names = "--intensity",
            paramLabel = "LEVEL",
            description = "low, normal or high: 2,000, 20,000 or 200,000 keys a second. Default: normal.")
    private SweepPlan.Intensity intensity = SweepPlan.Intensity.NORMAL;

    @Option(names = "--segment", paramLabel = "HOST:PORT", description = "Sweep only this primary. May be repeated.")
    private List<String> segments = new ArrayList<>();

    @Option(
            names = "--slots",
            paramLabel = "FIRST-LAST",
            split = ",",
            description = "Sweep only the users in these hash slots.")
    private List<String> slots = new ArrayList<>();

    @Option(names = "--resume", description = "Continue the latest stored sweep that is paused, or whose process died.")
    private boolean resume;

    @Override
    int run(Inspector inspector, Operator operator) {
        SweepPlan plan =
                new SweepPlan(segments, slots.stream().map(SlotRange::parse).toList(), intensity);
        SweepReport report = resume
                ? resume(inspector, operator)
                : follow(apply ? operator.sweep(plan, true) : inspector.dryRun(plan));
        print(report, () -> text(report));
        return switch (report.phase()) {
            case DONE -> Exit.DONE;
            case INCOMPLETE -> report.segments().isEmpty() ? Exit.FAILED : Exit.UNREACHABLE;
            default -> Exit.FAILED;
        };
    }

    private SweepReport follow(SweepRun run) {
        while (!Futures.isDoneWithin(run.finished(), PROGRESS_EVERY)) {
            progress(run.report());
        }
        return Futures.join(run.finished());
    }

    /**
     * Polls until the sweep ends. It repeats the request to resume, because a dead owner's claim takes some seconds to
     * expire.
     */
    private SweepReport resume(Inspector inspector, Operator operator) {
        SweepReport run = Futures.join(inspector.sweeps()).stream()
                .filter(stored -> !stored.isOver())
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "No stored sweep is unfinished."));
        String id = run.id();
        for (boolean first = true; !run.isOver(); first = false) {
            if (first || SweepReport.ORPHANED.equals(run.waiting())) {
                Futures.join(operator.changeSweep(id, SweepChange.to(SweepReport.Phase.RUNNING)));
            }
            progress(run);
            LockSupport.parkNanos(PROGRESS_EVERY.toNanos());
            run = Futures.join(inspector.sweeps()).stream()
                    .filter(stored -> stored.id().equals(id))
                    .findFirst()
                    .orElseThrow();
        }
        return run;
    }

    private void progress(SweepReport report) {
        progress("Checked " + report.checked() + " accounts so far. " + requireNonNullElse(report.waiting(), ""));
    }

    private static String text(SweepReport report) {
        TextTable findings = new TextTable("FINDING", "ACCOUNTS", "MEANING", "FOR EXAMPLE");
        List<Finding> found = Arrays.stream(Finding.values())
                .filter(finding -> report.findings().getOrDefault(finding, 0L) > 0)
                .toList();
        found.forEach(finding -> findings.add(
                finding,
                report.findings().get(finding),
                finding.meaning(),
                report.samples().getOrDefault(finding, List.of()).stream()
                        .limit(3)
                        .map(UserId::value)
                        .collect(joining(", "))));
        String outcome = found.isEmpty()
                ? "Found nothing wrong."
                : report.applied()
                        ? "Repaired " + report.repaired() + "."
                        : "This was a dry run; --apply repairs them.";
        String shortfall = report.phase() == SweepReport.Phase.DONE
                ? ""
                : "The sweep is " + report.phase().word() + ". " + requireNonNullElse(report.problem(), "") + "\n";
        return shortfall + "Checked " + report.checked() + " accounts: " + report.online() + " online and "
                + report.away() + " away. " + outcome + report.passedOverInWords() + "\n" + findings;
    }
}
