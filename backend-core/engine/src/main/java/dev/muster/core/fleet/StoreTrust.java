package dev.muster.core.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import java.util.concurrent.CompletableFuture;

/**
 * Whether the absence of a lease can be believed. For a while after the live store has lost writes or been away, it
 * cannot: the node that holds the lease may not have put it back yet.
 */
public interface StoreTrust {
    /** For whoever acts on an operator's order, and is not a node. */
    StoreTrust ALWAYS = new StoreTrust() {
        @Override
        public CompletableFuture<Boolean> confirm() {
            return completedFuture(true);
        }

        @Override
        public CompletableFuture<Void> whenTrusted() {
            return Futures.done();
        }
    };

    /** Checks the store afresh, and says whether what was read from it before this call can be believed. */
    CompletableFuture<Boolean> confirm();

    /** Completes on the loop, once a fresh check has found nothing to doubt. */
    CompletableFuture<Void> whenTrusted();
}
