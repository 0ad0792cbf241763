package dev.muster.core.store;

import dev.muster.core.model.Deployment;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A store's record of the deployment that it belongs to. */
public interface Stamp {
    /** Writes nothing. */
    CompletableFuture<Optional<Deployment>> read();

    /** Writes the stamp unless there is one, and returns the one that the store has now. */
    CompletableFuture<Deployment> writeIfAbsent(Deployment deployment);
}
