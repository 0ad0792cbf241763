package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Takes what phone apps report. They resend a refused report for days and hold the rest of their queue behind it, so one that
 * can never be accepted is dropped rather than refused. It is counted by its reason, and kept for the rider's page.
 */
@LoopConfined
public final class PhoneReports {
    private final RiderContext context;
    private final PingHandler pings;

    PhoneReports(RiderContext context, PingHandler pings) {
        this.context = context;
        this.pings = pings;
    }

    /**
     * Takes the reports of one request, oldest first, and gives whether any was accepted.
     *
     * @param unread why each of the request's other reports could not be read
     */
    public CompletableFuture<Boolean> take(UserId rider, List<PhoneReport> reports, List<DropReason> unread) {
        if (reports.size() > context.settings().reports()) {
            throw Refusal.pastLimit("reports in a request", context.settings().reports(), "limits.reports");
        }
        Instant now = context.now().truncatedTo(ChronoUnit.MILLIS);
        List<DroppedReport> dropped = new ArrayList<>();
        unread.forEach(reason -> dropped.add(new DroppedReport(now, reason, null)));
        List<CheckedPing> checked = inOrder(reports.stream()
                .map(report -> CheckedPing.of(rider, report, now))
                .toList());
        CompletableFuture<PingHandler.Outcome> last = completedFuture(new PingHandler.Outcome(null, null));
        for (CheckedPing report : checked) {
            last = last.thenCompose(before -> store(report, before, now).thenApply(outcome -> {
                if (outcome.dropped() != null) {
                    dropped.add(new DroppedReport(now, outcome.dropped(), report.reportedAt()));
                }
                return outcome;
            }));
        }
        return (checked.isEmpty() ? last : pings.secure(rider, last))
                .thenCompose(secured -> record(rider, dropped))
                .thenApply(recorded -> dropped.size() < checked.size() + unread.size());
    }

    /** Those that are dated by their arrival all came at once, so the one with the newest fix stands for them. */
    private static List<CheckedPing> inOrder(List<CheckedPing> reports) {
        Comparator<CheckedPing> byFix = Comparator.<CheckedPing, Boolean>comparing(report -> report.position() != null)
                .thenComparing(report -> requireNonNullElse(report.fixAt(), Instant.MAX));
        return Stream.concat(
                        reports.stream()
                                .filter(report -> report.reportedAt() != null)
                                .sorted(Comparator.comparing(report -> requireNonNull(report.reportedAt()))),
                        reports.stream()
                                .filter(report -> report.reportedAt() == null)
                                .reduce((one, later) -> byFix.compare(one, later) > 0 ? one : later)
                                .stream())
                .toList();
    }

    private CompletableFuture<PingHandler.Outcome> store(CheckedPing report, PingHandler.Outcome before, Instant now) {
        if (context.fences().isClosed(report.rider())) {
            return completedFuture(new PingHandler.Outcome(null, DropReason.ERASED));
        }
        return report.isOlderThan(now.minus(context.settings().fixAge()))
                ? completedFuture(new PingHandler.Outcome(before.latest(), DropReason.TOO_OLD))
                : pings.store(report);
    }

    private CompletableFuture<Void> record(UserId rider, List<DroppedReport> dropped) {
        dropped.forEach(report -> context.telemetry().count(report.reason()));
        return dropped.isEmpty()
                ? Futures.done()
                : context.telemetry()
                        .failures(BackgroundWork.RIDER_UPKEEP)
                        .tolerate(context.fences()
                                .guard(
                                        List.of(rider),
                                        () -> context.ports()
                                                .lanes()
                                                .of(rider)
                                                .addDrops(
                                                        rider,
                                                        dropped.subList(
                                                                Math.max(0, dropped.size() - RiderLane.DROPS_KEPT),
                                                                dropped.size()))));
    }
}
