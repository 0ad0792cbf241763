package dev.muster.core.events;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.model.NodeId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * For a process that repairs accounts but sends no events, such as an operator's attachment. If any node sends them, it
 * leaves the mark and owes a sweep. Otherwise it clears the mark: a node that starts later begins with a resync.
 */
public final class TransitionHandover implements Transitions {
    private final Supplier<CompletableFuture<MemberList>> fleet;
    private final Marks marks;
    private final DebtWriter sweeps;

    public TransitionHandover(
            Supplier<CompletableFuture<MemberList>> fleet, Marks marks, DebtStore debts, NodeId self) {
        this.fleet = fleet;
        this.marks = marks;
        sweeps = new DebtWriter(debts, Debt.Kind.SWEEP, self);
    }

    @Override
    public CompletableFuture<Void> secure(AppEvent.Presence transition) {
        return fleet.get()
                .thenCompose(members -> members.anyListedHas(Capability.EVENTS)
                        ? sweeps.owe()
                        : marks.clear(transition.user(), transition.state(), transition.revision()));
    }
}
