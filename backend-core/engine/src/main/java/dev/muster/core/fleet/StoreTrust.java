package dev.muster.core.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * Says whether a missing lease really means that the device is gone. For a while after a shard has lost writes or been
 * away, it is <b>in doubt</b>: the node that holds the lease may not have written it back yet.
 */
public interface StoreTrust {
    /** For a process that is not a node, and so has no markers to check. It acts only when an operator asks. */
    StoreTrust ALWAYS = new StoreTrust() {
        @Override
        public CompletableFuture<Boolean> confirm(UserId user) {
            return completedFuture(true);
        }

        @Override
        public CompletableFuture<Void> whenTrusted(UserId user) {
            return Futures.done();
        }

        @Override
        public CompletableFuture<Void> whenRegistryTrusted() {
            return Futures.done();
        }
    };

    /** Checks the user's shard afresh, and says whether what was read from it before this call can be believed. */
    CompletableFuture<Boolean> confirm(UserId user);

    /** Completes on the loop, once a fresh check of the user's shard has found nothing to doubt. */
    CompletableFuture<Void> whenTrusted(UserId user);

    /** The same for the registry's shard. Until then, a node that is silent or not listed may well be alive. */
    CompletableFuture<Void> whenRegistryTrusted();
}
