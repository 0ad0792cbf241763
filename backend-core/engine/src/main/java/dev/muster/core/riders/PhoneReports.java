package dev.muster.core.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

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
     * Takes the reports of one request, oldest first, and gives whether any was accepted. It fails only for want of a store.
     *
     * @param unread why each of the request's other reports could not be read
     */
    public CompletableFuture<Boolean> take(UserId rider, List<PhoneReport> reports, List<DropReason> unread) {
        Instant now = context.now().truncatedTo(ChronoUnit.MILLIS);
        List<DroppedReport> dropped = new ArrayList<>();
        unread.forEach(reason -> dropped.add(new DroppedReport(now, reason, null)));
        List<CheckedPing> checked = reports.stream()
                .map(report -> CheckedPing.of(rider, report, now))
                .sorted(Comparator.comparing(CheckedPing::reportedAt, Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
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
                .thenApply(recorded -> dropped.size() < reports.size() + unread.size());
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
