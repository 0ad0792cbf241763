package dev.muster.core.events;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/**
 * Takes the transitions whose accounts are marked as unsent. It may be called from any thread.
 *
 * <p>Whoever changes an account stays findable by a reaper until the transition is {@linkplain #secure secure}, just as it
 * does until last seen is saved.
 */
public interface Transitions {
    /** For a process that neither marks accounts nor repairs them. */
    Transitions NONE = new Transitions() {
        @Override
        public CompletableFuture<Void> secure(AppEvent.Presence transition) {
            return Futures.done();
        }
    };

    /** Clears the mark of a transition that needs no more sending. */
    interface Marks {
        CompletableFuture<Void> clear(UserId user, State state, long revision);
    }

    /** Starts to deliver it, if this process delivers any. */
    default void offer(AppEvent.Presence transition) {}

    /**
     * As {@link #offer}, for a repair, which can wait for room while the receivers are taking events. Otherwise a sweep would
     * deliver only one queue's worth of what it finds.
     */
    default CompletableFuture<Void> offerInTurn(AppEvent.Presence transition) {
        return Futures.done();
    }

    /**
     * Completes when a transition that was offered will be delivered even if this process dies: it has been, or a {@link Debt}
     * covers it. It does not wait for a receiver that is down.
     */
    CompletableFuture<Void> secure(AppEvent.Presence transition);
}
