package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.events.Debt;
import dev.muster.core.events.DebtStore;
import dev.muster.core.loop.Futures;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

final class MemoryDebts implements DebtStore {
    private final Set<Debt> debts = new LinkedHashSet<>();

    @Override
    public synchronized CompletableFuture<Void> add(Debt debt) {
        debts.add(debt);
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> remove(Debt debt) {
        debts.remove(debt);
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Set<Debt>> all() {
        return completedFuture(new LinkedHashSet<>(debts));
    }

    synchronized void clear() {
        debts.clear();
    }
}
