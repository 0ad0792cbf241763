package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.model.Rerun;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sweeps that nodes run by themselves: on a schedule, and after the live store has lost writes. One node runs at a time. */
public final class SweepDuty {
    private static final Logger LOG = LoggerFactory.getLogger(SweepDuty.class);
    private static final Sweep.Order ORDER = new Sweep.Order(true, List.of(), 20_000);
    private static final String RUNNING = "sweep";
    private static final Duration JOB_LEASE = ofSeconds(5);
    private static final Duration RENEW_EVERY = ofSeconds(1);

    private final Membership membership;
    private final Repairs repairs;
    private final Registry registry;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Rerun<Void> sweep;
    private Loop.Timer afterLoss = Loop.Timer.NONE;

    public SweepDuty(Membership membership, Repairs repairs, Registry registry, Loop loop, Telemetry telemetry) {
        this.membership = membership;
        this.repairs = repairs;
        this.registry = registry;
        this.loop = loop;
        this.telemetry = telemetry;
        sweep = new Rerun<>(loop, this::sweepInTurn);
    }

    /** Zero means never. */
    public void schedule(Duration every) {
        if (!every.isZero()) {
            loop.every(every, () -> volunteer("scheduled", every.multipliedBy(9).dividedBy(10)));
        }
    }

    /** Sweeps once the doubt has passed, and again a lease later: a failover can bring a released lease back. */
    public void afterLoss(Duration doubt, Duration lease) {
        afterLoss.cancel();
        afterLoss = loop.schedule(doubt, () -> {
            volunteer("after-loss", doubt.dividedBy(2));
            afterLoss = loop.schedule(lease, () -> volunteer("a-lease-after-loss", doubt.dividedBy(2)));
        });
    }

    /** Every node has the same reason to sweep at about the same time, and the first to ask does it. */
    private void volunteer(String reason, Duration othersStandDown) {
        loop.when(
                membership
                        .certainty()
                        .whenSure()
                        .thenCompose(sure -> registry.claim("sweep:" + reason, membership.self(), othersStandDown)),
                first -> {
                    if (first) {
                        sweep.request();
                    }
                },
                failure -> LOG.warn("No {} sweep: {}", reason, failure.getMessage()));
    }

    private CompletableFuture<Void> sweepInTurn() {
        return claim(JOB_LEASE)
                .thenCompose(turn -> turn ? sweepNow() : loop.after(RENEW_EVERY).thenRun(sweep::request));
    }

    private CompletableFuture<Void> sweepNow() {
        Sweep running = new Sweep(ORDER, repairs, registry, membership.certainty(), loop);
        Loop.Timer renewals = loop.every(
                RENEW_EVERY,
                () -> Futures.when(
                        claim(JOB_LEASE),
                        kept -> {
                            if (!kept) {
                                running.abort();
                            }
                        },
                        failure -> running.abort()));
        return loop.on(running.run()).thenCompose(ended -> {
            renewals.cancel();
            telemetry.count(Count.SWEEPS);
            Tally.Counts counts = running.counts();
            if (counts.repaired() > 0 || counts.problem() != null) {
                LOG.info(
                        "A sweep repaired {} accounts{}",
                        counts.repaired(),
                        counts.problem() == null ? "" : ", and is incomplete: " + counts.problem());
            }
            return claim(Duration.ZERO).thenRun(() -> {});
        });
    }

    private CompletableFuture<Boolean> claim(Duration time) {
        return loop.on(registry.claim(RUNNING, membership.self(), time));
    }
}
