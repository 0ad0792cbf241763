package dev.muster.core.repair.sweep;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Author;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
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
    private final RetryQueue claims;
    private final SingleFlight<Void> sweep;
    private final SingleFlight<Void> adopt;

    /** The slots that have just lost writes, and whose sweeps are yet to be scheduled. */
    private final BitSet lostSlots = new BitSet();

    /** The slots that lost writes, and were away when they were to be swept. */
    private final BitSet missedSlots = new BitSet();

    /** The slots that this node's next sweep covers. */
    private final BitSet dueSlots = new BitSet();

    private String latestReason = "";
    private int incompleteInARow;
    private Loop.Timer retry = Loop.Timer.NONE;

    public SweepScheduler(
            Membership membership, SweepRunner sweeps, Registry registry, Loop loop, Telemetry telemetry) {
        FailureCounter failures = telemetry.failures(BackgroundWork.SWEEP_UPKEEP);
        this.membership = membership;
        this.sweeps = sweeps;
        this.registry = registry;
        this.loop = loop;
        claims = new RetryQueue(loop, telemetry);
        sweep = new SingleFlight<>(loop, this::sweepNow, failures);
        adopt = new SingleFlight<>(loop, sweeps::adoptOrphans, failures);
    }

    /** Zero means no scheduled sweeps. */
    public void start(Duration every) {
        if (!every.isZero()) {
            loop.every(
                    every,
                    () -> sweepIfFirst(
                            "scheduled",
                            Shard.everySlot(),
                            every.multipliedBy(9).dividedBy(10)));
        }
        loop.every(LOOK_FOR_ORPHANS_EVERY, () -> {
            if (membership.memberList().living().indexOf(membership.self()) == 0) {
                adopt.request();
            }
        });
    }

    /**
     * Sweeps some slots once the doubt has passed, and again a lease later: a failover can bring a released lease back.
     * Losses that are found together share their sweeps. A later one does not put them off.
     */
    public void afterLoss(BitSet slots, Duration doubt, Duration lease) {
        if (lostSlots.isEmpty()) {
            Duration gathering = doubt.dividedBy(4);
            loop.schedule(gathering, () -> {
                BitSet lost = (BitSet) lostSlots.clone();
                lostSlots.clear();
                Duration left = doubt.minus(gathering);
                loop.schedule(left, () -> sweepLost("after the store failed", lost, doubt));
                loop.schedule(left.plus(lease), () -> sweepLost("a lease after the store failed", lost, doubt));
            });
        }
        lostSlots.or(slots);
    }

    /** Repairs every account now, and fails unless that is done in full. */
    public CompletableFuture<Void> sweepAll(String reason) {
        return run(SweepPlan.EVERYTHING, reason).thenAccept(report -> {
            if (report.phase() != SweepReport.Phase.DONE) {
                throw new Unavailable("The sweep is " + report.phase().word() + ".");
            }
        });
    }

    /** Takes up, once the doubt has passed, whatever a shard's absence has kept from being swept. */
    public void shardRecovered(Duration doubt) {
        incompleteInARow = 0;
        if (!dueSlots.isEmpty()) {
            retry.cancel();
            retry = loop.schedule(doubt, sweep::request);
        }
        if (!missedSlots.isEmpty()) {
            BitSet missed = (BitSet) missedSlots.clone();
            missedSlots.clear();
            loop.schedule(doubt, () -> sweepLost("after a shard came back", missed, doubt));
        }
    }

    /** Every node remembers the slots that are away, since the one that takes the lock may be gone when they are back. */
    private void sweepLost(String reason, BitSet lost, Duration doubt) {
        BitSet reachable = reachableOf(lost);
        missedSlots.or(lost);
        missedSlots.andNot(reachable);
        if (!reachable.isEmpty()) {
            sweepIfFirst(reason, reachable, doubt.dividedBy(2));
        }
    }

    private BitSet reachableOf(BitSet slots) {
        BitSet reachable = (BitSet) slots.clone();
        membership.store().problems().keySet().forEach(away -> reachable.andNot(away.slots()));
        return reachable;
    }

    /** Every node gets the same reason to sweep at about the same time. The first to take the lock does the sweep. */
    private void sweepIfFirst(String reason, BitSet slots, Duration othersStandDown) {
        String lock = "sweep:" + reason.replace(' ', '-')
                + (slots.cardinality() == SlotRange.COUNT ? "" : ":" + slots.hashCode());
        loop.when(
                claims.run(() -> membership
                        .store()
                        .whenRegistryTrusted()
                        .thenCompose(sure -> registry.claim(lock, membership.self(), othersStandDown))),
                first -> {
                    if (first) {
                        latestReason = reason;
                        dueSlots.or(slots);
                        sweep.request();
                    }
                },
                failure -> LOG.warn("No sweep ({}): {}", reason, failure.getMessage()));
    }

    /** A shard that is away is left until it is back. If a store's failure leaves the sweep incomplete, it is tried again, with a longer wait each time. */
    private CompletableFuture<Void> sweepNow() {
        retry.cancel();
        BitSet slots = reachableOf(dueSlots);
        dueSlots.andNot(slots);
        if (slots.isEmpty()) {
            return Futures.done();
        }
        SweepPlan plan = slots.cardinality() == SlotRange.COUNT
                ? SweepPlan.EVERYTHING
                : new SweepPlan(List.of(), SlotRange.of(slots), SweepPlan.Intensity.NORMAL);
        return run(plan, latestReason).thenAccept(report -> {
            incompleteInARow = report.phase() == SweepReport.Phase.INCOMPLETE ? incompleteInARow + 1 : 0;
            if (incompleteInARow > 0) {
                dueSlots.or(slots);
                retry = loop.schedule(RETRY.waitAfter(incompleteInARow), sweep::request);
            }
        });
    }

    private CompletableFuture<SweepReport> run(SweepPlan plan, String reason) {
        SweepReport planned = SweepReport.planned(
                true,
                plan,
                new Author("node " + membership.self().name(), reason),
                membership.clock().now());
        return loop.on(sweeps.start(planned, Futures.done()).finished());
    }
}
