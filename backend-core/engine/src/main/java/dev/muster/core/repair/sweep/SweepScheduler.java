package dev.muster.core.repair.sweep;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Author;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the sweeps that nodes run by themselves: on a schedule, after the live store has lost writes, and to continue
 * one whose process has gone.
 */
@LoopConfined
public final class SweepScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(SweepScheduler.class);
    private static final Duration LOOK_FOR_ORPHANS_EVERY = ofSeconds(3);

    private static final RetryPolicy RETRY = RetryPolicy.doubling(ofSeconds(5), ofMinutes(10));

    private final Membership membership;
    private final SweepRunner sweeps;
    private final Registry registry;
    private final Loop loop;
    private final SingleFlight<Void> sweep;
    private final SingleFlight<Void> adopt;
    private String latestReason = "";
    private int incompleteInARow;
    private Loop.Timer retry = Loop.Timer.NONE;
    private Loop.Timer afterLoss = Loop.Timer.NONE;

    public SweepScheduler(
            Membership membership, SweepRunner sweeps, Registry registry, Loop loop, Telemetry telemetry) {
        FailureCounter failures = telemetry.failures(BackgroundWork.SWEEP_UPKEEP);
        this.membership = membership;
        this.sweeps = sweeps;
        this.registry = registry;
        this.loop = loop;
        sweep = new SingleFlight<>(loop, this::sweepNow, failures);
        adopt = new SingleFlight<>(loop, sweeps::adoptOrphans, failures);
    }

    /** Zero means no scheduled sweeps. */
    public void start(Duration every) {
        if (!every.isZero()) {
            loop.every(
                    every, () -> sweepIfFirst("scheduled", every.multipliedBy(9).dividedBy(10)));
        }
        loop.every(LOOK_FOR_ORPHANS_EVERY, () -> {
            if (membership.memberList().living().indexOf(membership.self()) == 0) {
                adopt.request();
            }
        });
    }

    /** Sweeps once the doubt has passed, and again a lease later: a failover can bring a released lease back. */
    public void afterLoss(Duration doubt, Duration lease) {
        afterLoss.cancel();
        afterLoss = loop.schedule(doubt, () -> {
            sweepIfFirst("after the store failed", doubt.dividedBy(2));
            afterLoss = loop.schedule(lease, () -> sweepIfFirst("a lease after the store failed", doubt.dividedBy(2)));
        });
    }

    /** Every node gets the same reason to sweep at about the same time. The first to take the lock does the sweep. */
    private void sweepIfFirst(String reason, Duration othersStandDown) {
        loop.when(
                membership
                        .trust()
                        .whenTrusted()
                        .thenCompose(sure -> registry.claim(
                                "sweep:" + reason.replace(' ', '-'), membership.self(), othersStandDown)),
                first -> {
                    if (first) {
                        latestReason = reason;
                        sweep.request();
                    }
                },
                failure -> LOG.warn("No sweep ({}): {}", reason, failure.getMessage()));
    }

    /** If a store's failure leaves the sweep incomplete, it is tried again, with a longer wait each time. */
    private CompletableFuture<Void> sweepNow() {
        retry.cancel();
        SweepReport planned = SweepReport.planned(
                true,
                SweepPlan.EVERYTHING,
                new Author("node " + membership.self().name(), latestReason),
                membership.clock().now());
        return loop.on(sweeps.start(planned, Futures.done()).finished()).thenAccept(report -> {
            incompleteInARow = report.phase() == SweepReport.Phase.INCOMPLETE ? incompleteInARow + 1 : 0;
            retry = incompleteInARow > 0
                    ? loop.schedule(RETRY.waitAfter(incompleteInARow), sweep::request)
                    : Loop.Timer.NONE;
        });
    }
}
