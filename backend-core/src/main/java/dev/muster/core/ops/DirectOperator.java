package dev.muster.core.ops;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.fleet.Roll;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Findings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Writes straight to the stores. Before each action it checks that they are still the same deployment's. */
public record DirectOperator(Sources sources, Certainty certainty, Loop loop) implements Operator {
    @Override
    public SweepRun sweep(SweepPlan plan) {
        return new LocalSweep(sources, certainty, loop, plan, true);
    }

    @Override
    public CompletableFuture<UserReport> repair(UserId user) {
        return roll().thenCompose(roll -> sources.leases()
                        .inspect(user, Set.of())
                        .thenCompose(account -> Findings.in(account, roll).isEmpty()
                                ? Futures.done()
                                : sources.repairs().repair(account, roll)))
                .thenCompose(repaired -> new UserReports(sources, loop.clock()).of(user));
    }

    @Override
    public CompletableFuture<Void> drain(String name, boolean evenIfLast) {
        return sources.deployment()
                .get()
                .thenCompose(checked -> Fleet.read(sources.registry()))
                .thenCompose(fleet -> {
                    List<NodeView> running = fleet.view().nodes().stream()
                            .filter(node -> node.state().isRunning())
                            .toList();
                    List<NodeView> named = running.stream()
                            .filter(node -> node.name().equals(name))
                            .toList();
                    if (named.isEmpty()) {
                        String others = running.stream().map(NodeView::name).collect(Collectors.joining(", "));
                        throw new Refusal(
                                Refusal.Code.NOT_FOUND,
                                "No running node is called " + name + ". "
                                        + (others.isEmpty() ? "None is running." : "Running: " + others + "."));
                    }
                    boolean last = running.stream()
                            .filter(node -> node.state() == NodeView.Life.LIVE)
                            .allMatch(named::contains);
                    if (last && !evenIfLast && named.stream().anyMatch(node -> node.state() == NodeView.Life.LIVE)) {
                        throw new Refusal(
                                Refusal.Code.LAST_NODE,
                                name + " is the last node, so its clients would have nowhere to go.");
                    }
                    return Futures.each(
                                    named, node -> sources.registry().wishDrain(new NodeId(name, node.incarnation())))
                            .thenRun(() -> {});
                });
    }

    private CompletableFuture<Roll> roll() {
        return sources.deployment()
                .get()
                .thenCompose(checked -> sources.registry().roll());
    }
}
