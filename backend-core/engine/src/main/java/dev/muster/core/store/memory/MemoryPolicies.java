package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.nearby.cells.Policies;
import dev.muster.core.nearby.cells.PolicyStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

final class MemoryPolicies implements PolicyStore {
    private final AtomicReference<Policies> stored = new AtomicReference<>(Policies.NONE);

    @Override
    public CompletableFuture<Policies> read() {
        return completedFuture(requireNonNull(stored.get()));
    }

    @Override
    public CompletableFuture<Policies> offer(Policies policies) {
        return completedFuture(stored.updateAndGet(held -> policies.version() > held.version() ? policies : held));
    }

    void clear() {
        stored.set(Policies.NONE);
    }
}
