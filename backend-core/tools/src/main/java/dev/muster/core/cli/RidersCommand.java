package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.text.Spreadsheet;
import dev.muster.core.text.Timestamps;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "riders",
        description = "Report on riders.",
        footer = "%nExample: muster riders report",
        subcommands = RidersCommand.Report.class)
final class RidersCommand {
    @Command(
            name = "report",
            description = "Print each rider's active time per day, as CSV. Days with none are left out.",
            footer = "%nExample: muster riders report --from 2030-01-01 --to 2030-01-31 > january.csv")
    static final class Report extends OperatorCommand {
        @Option(
                names = "--from",
                paramLabel = "DATE",
                description = "The first day, as YYYY-MM-DD. Default: the same as --to.")
        private @Nullable String from;

        @Option(
                names = "--to",
                paramLabel = "DATE",
                description = "The last day, in the time zone riders.zone. Default: today.")
        private @Nullable String to;

        @Option(names = "--rider", paramLabel = "ID", description = "Only this rider, with every day of the range.")
        private @Nullable String rider;

        @Override
        int run(Inspector inspector, Operator operator) {
            RiderQueries queries = inspector.riders();
            long unsaved = Futures.join(queries.online()).unsaved();
            LocalDate first = from == null ? null : Timestamps.date(from, "--from");
            LocalDate last = to == null ? null : Timestamps.date(to, "--to");
            RiderQueries.Timesheet report = Futures.join(
                    rider == null
                            ? queries.report(first, last, days -> progress(days + " rows so far"))
                            : queries.timesheet(new UserId(rider), first, last));
            if (Boolean.FALSE.equals(report.everPinged())) {
                throw new Refusal(
                        Refusal.Code.NOT_FOUND,
                        "No rider with this id has ever pinged. Ids are exact; `muster find` searches them.");
            }
            print(report, () -> Spreadsheet.write(report.rows(), ',').replace("\r\n", System.lineSeparator()));
            progress("Days are those of " + report.zone() + "."
                    + (unsaved == 0 ? "" : " " + unsaved + " pings were still queued, and may be missing."));
            return Exit.DONE;
        }
    }
}
