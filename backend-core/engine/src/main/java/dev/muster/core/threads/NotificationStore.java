package dev.muster.core.threads;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The durable store's record of what the {@link Webhook} did for each offline member and message. */
public interface NotificationStore {
    String PLACE = "Webhook outcomes";

    enum Outcome implements WireEnum {
        /** The receiver answered with success. */
        TAKEN,
        /** The first post failed, and more were to follow. */
        RETRYING,
        /** Every post failed. */
        FAILED,
        /** It was never posted, because too many were waiting. */
        DROPPED
    }

    /** The outcome after this many posts. */
    record Attempt(Outcome outcome, int tries, Instant at) {
        public Attempt {
            at = at.truncatedTo(ChronoUnit.MILLIS);
        }
    }

    /** Replaces only an earlier attempt, so writes may land in any order. */
    CompletableFuture<Void> put(UserId user, ThreadId thread, long seq, Attempt attempt, Instant expires);

    CompletableFuture<Optional<Attempt>> get(UserId user, ThreadId thread, long seq, Instant now);

    /** Deletes what has expired, in a store that does not do so by itself. */
    CompletableFuture<Void> expire(Instant now);

    UserDataSite userData();
}
