package dev.muster.core.cli;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.core.model.Finding;
import dev.muster.core.model.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SweepPlan;
import dev.muster.core.ops.SweepReport;
import dev.muster.core.ops.SweepRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description = "Find accounts that a crash or a failover left wrong. A dry run unless --apply is given.")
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

    @Override
    int run(Inspector inspector, Operator operator) {
        SweepPlan plan = new SweepPlan(segments, intensity);
        SweepRun run = apply ? operator.sweep(plan) : inspector.dryRun(plan);
        while (!Futures.isDoneWithin(run.finished(), PROGRESS_EVERY)) {
            progress("Checked " + run.report().checked() + " accounts so far.");
        }
        SweepReport report = Futures.join(run.finished());
        print(report, () -> text(report));
        return switch (report.phase()) {
            case DONE -> Exit.DONE;
            case INCOMPLETE -> report.segments().isEmpty() ? Exit.FAILED : Exit.UNREACHABLE;
            default -> Exit.FAILED;
        };
    }

    private static String text(SweepReport report) {
        Columns findings = new Columns("FINDING", "ACCOUNTS", "MEANING", "FOR EXAMPLE");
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
                + report.away() + " away. " + outcome + "\n" + findings;
    }
}
