package dev.muster.core.presence;

import dev.muster.core.model.UserId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The durable store's record of when each user last went offline. */
public interface LastSeenStore {
    /** The last activity, with the revision of the transition to offline. */
    record LastSeen(Activity activity, long revision) {}

    /** Writes only over a lower revision, so that saves may be repeated and arrive in any order. */
    CompletableFuture<Void> save(UserId user, LastSeen lastSeen);

    CompletableFuture<Optional<LastSeen>> load(UserId user);
}
