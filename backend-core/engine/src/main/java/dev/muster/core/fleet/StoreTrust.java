package dev.muster.core.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import java.util.concurrent.CompletableFuture;

/**
 * Says whether a missing lease really means that the device is gone. For a while after the live store has lost writes
 * or been unreachable, the store is <b>in doubt</b>: the node that holds the lease may not have written it back yet.
 */
public interface StoreTrust {
    /** For a process that is not a node, and so has no markers to check. It acts only when an operator asks. */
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
