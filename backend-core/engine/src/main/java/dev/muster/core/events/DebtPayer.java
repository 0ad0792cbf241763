package dev.muster.core.events;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Pays the fleet's {@link Debt}s that are due. Only the first living node that sends events does so; two would only repeat it. */
@LoopConfined
final class DebtPayer {
    private static final Duration AFTER_A_FAILED_SWEEP = ofSeconds(5);

    private final DebtStore debts;
    private final Supplier<CompletableFuture<Void>> resync;
    private final Supplier<CompletableFuture<Void>> sweep;
    private final Membership membership;
    private final Loop loop;
    private final FailureCounter failures;
    private final SingleFlight<Void> look;
    private final Map<Debt.Kind, CompletableFuture<Void>> payments = new EnumMap<>(Debt.Kind.class);
    private Set<Debt> dueBefore = Set.of();

    DebtPayer(
            DebtStore debts,
            Supplier<CompletableFuture<Void>> resync,
            Supplier<CompletableFuture<Void>> sweep,
            Membership membership,
            Loop loop,
            Telemetry telemetry) {
        this.debts = debts;
        this.resync = resync;
        this.sweep = sweep;
        this.membership = membership;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.EVENT_UPKEEP);
        look = new SingleFlight<>(loop, () -> loop.on(debts.all()).thenAccept(this::payDue), failures);
    }

    /** Nothing is paid to a receiver that is not keeping up, or while a shard could not be listed or swept. */
    void tick(boolean receiversKeepUp) {
        MemberList fleet = membership.memberList();
        Optional<NodeId> first = fleet.living().stream()
                .filter(node -> fleet.has(node, Capability.EVENTS))
                .findFirst();
        if (receiversKeepUp
                && first.equals(Optional.of(membership.self()))
                && membership.store().untrustedSlots().isEmpty()) {
            look.requestIfIdle();
        }
    }

    /** It waits until a debt has been due at two looks, so that those of nodes that saw the same fault are paid together. */
    private void payDue(Set<Debt> all) {
        Set<Debt> due = all.stream()
                .filter(debt ->
                        debt.holder() == null || !membership.memberList().isAlive(debt.holder()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        for (Debt.Kind kind : Debt.Kind.values()) {
            List<Debt> some = due.stream().filter(debt -> debt.kind() == kind).toList();
            if (some.stream().anyMatch(dueBefore::contains)
                    && payments.getOrDefault(kind, Futures.done()).isDone()) {
                payments.put(kind, pay(kind, some));
            }
        }
        dueBefore = due;
    }

    private CompletableFuture<Void> pay(Debt.Kind kind, List<Debt> some) {
        return (kind == Debt.Kind.RESYNC ? resync : sweep)
                .get()
                .thenCompose(paid -> Futures.each(some, debts::remove))
                .<Void>thenApplyAsync(
                        removed -> {
                            // A look that began before the removal may still bring them.
                            dueBefore = Set.of();
                            return null;
                        },
                        loop)
                .exceptionallyComposeAsync(
                        failure -> {
                            failures.accept(failure);
                            return loop.after(AFTER_A_FAILED_SWEEP);
                        },
                        loop);
    }
}
