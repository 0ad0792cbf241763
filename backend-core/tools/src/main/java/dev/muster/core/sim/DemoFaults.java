package dev.muster.core.sim;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.store.memory.MemoryStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The demo's faults. They spare the first node, through which the console looks. */
record DemoFaults(List<DemoNode> nodes, MemoryStore memory, FaultRunner runner) implements Faults {
    @Override
    public CompletableFuture<Fault> killNode() {
        DemoNode victim = nodes.get(1);
        return runner.run(() -> {
            victim.kill();
            return runner.killed(victim.name(), victim::restart);
        });
    }

    @Override
    public CompletableFuture<Fault> failShard() {
        return runner.run(() -> {
            memory.clearPartition(0);
            return runner.lostData("The memory store has no replicas, so partition 0 was emptied.");
        });
    }

    @Override
    public CompletableFuture<Fault> loseLiveStore() {
        return runner.run(() -> {
            memory.clear();
            return runner.lostData("The memory store was emptied.");
        });
    }

    @Override
    public CompletableFuture<Fault> stallNode() {
        DemoNode victim = nodes.get(2);
        return runner.run(() -> runner.stalling(victim.name(), () -> victim.stall(FaultRunner.STALL)));
    }

    @Override
    public CompletableFuture<Fault> slowShard() {
        return failedFuture(
                new Refusal(Refusal.Code.CONFLICT, "The demo has no Redis to slow down. Try this on Local cluster."));
    }
}
