package dev.muster.core.presence;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The durable store's ended sessions. Every write is safe to repeat. */
public interface SessionStore {
    String PLACE = "Session history";

    /** An {@link SessionEnd#isEstimate estimate} never replaces what the session's own node wrote, in either order. */
    CompletableFuture<Void> add(UserId user, PastSession session, Instant expires, Instant now);

    /** Those that touch a range, both ends included, and have not expired. The one that began last is first. */
    CompletableFuture<List<PastSession>> read(UserId user, Instant from, Instant to, int limit, Instant now);

    /** Deletes what has expired, in a store that does not do so by itself. */
    CompletableFuture<Void> expire(Instant now);

    /** Records that sessions which ended before a time may be missing. The latest such time is kept. */
    CompletableFuture<Void> raiseHorizon(Instant time);

    /** Empty until it has been raised. */
    CompletableFuture<Optional<Instant>> horizon();

    UserDataSite userData();
}
