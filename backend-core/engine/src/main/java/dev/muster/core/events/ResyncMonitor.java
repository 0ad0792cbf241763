package dev.muster.core.events;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Notices when transitions may have left no mark, and owes the receivers a resync. That is after a shard has lost writes,
 * after a node that sends no events has served, and when no node that sends them was running before this one.
 *
 * <p>The debt falls due only when the cause is over and the receivers have taken this node's earlier events. So no event of
 * a history that Redis has lost can follow the resync.
 */
@LoopConfined
final class ResyncMonitor {
    private final Supplier<CompletableFuture<Void>> taken;
    private final Membership membership;
    private final Loop loop;
    private final FailureCounter failures;
    private final HeldDebt debt;

    /** The nodes that were sending events when this one joined, until it is known that one of them really was. */
    private List<NodeId> earlier = List.of();

    private long startedNanos;

    ResyncMonitor(
            DebtStore debts,
            Supplier<CompletableFuture<Void>> taken,
            Membership membership,
            Loop loop,
            Telemetry telemetry) {
        this.taken = taken;
        this.membership = membership;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.EVENT_UPKEEP);
        debt = new HeldDebt(debts, Debt.Kind.RESYNC, membership.self(), loop, telemetry);
    }

    /** {@code joined} is the answer to the node's first beat. Of nodes that start together, the first finds nobody there. */
    void start(MemberList joined) {
        startedNanos = loop.clock().nanos();
        earlier = joined.living().stream()
                .filter(node -> !node.equals(membership.self()) && joined.has(node, Capability.EVENTS))
                .toList();
        if (earlier.isEmpty()) {
            owe();
        }
    }

    void lostWrites() {
        debt.replace();
        owe();
    }

    void suspectedDead() {
        debt.replace();
    }

    void tick() {
        MemberList fleet = membership.memberList();
        // A node that had just died still looks alive for a fleet.lease, and may not have seen a loss that came after.
        if (!earlier.isEmpty()
                && loop.clock().nanos() - startedNanos
                        > membership.fleetLease().multipliedBy(3).dividedBy(2).toNanos()) {
            if (earlier.stream().noneMatch(fleet::isAlive)) {
                owe();
            }
            earlier = List.of();
        }
        if (!fleet.allListedHave(Capability.EVENTS)) {
            owe();
        } else if (membership.store().untrustedSlots().isEmpty()) {
            debt.releaseAfter(() -> taken.get().thenApply(all -> true), failures);
        }
    }

    private void owe() {
        failures.watch(debt.hold());
    }
}
