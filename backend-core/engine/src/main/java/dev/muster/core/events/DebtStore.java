package dev.muster.core.events;

import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The live store's set of {@link Debt}s, which lies beside the registry. Every write is safe to repeat. */
public interface DebtStore {
    CompletableFuture<Void> add(Debt debt);

    CompletableFuture<Void> remove(Debt debt);

    CompletableFuture<Set<Debt>> all();
}
