package dev.muster.core.nearby.cells;

import java.util.concurrent.CompletableFuture;

/** The live store's copy of the policies. Each method is one atomic step that is safe to repeat. */
public interface PolicyStore {
    /** Writes nothing. */
    CompletableFuture<Policies> read();

    /** Stores them if their version is higher than the stored one, and returns what is stored now. */
    CompletableFuture<Policies> offer(Policies policies);
}
