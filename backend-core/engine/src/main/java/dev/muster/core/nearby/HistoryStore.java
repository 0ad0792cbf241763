package dev.muster.core.nearby;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The durable store's location history, for the users who asked for one. Every write is safe to repeat. */
public interface HistoryStore {
    /** Where a user was, at a time in whole milliseconds. */
    @SchemaName(value = "PastPosition", alias = "HistoryStorePoint")
    record PastPosition(double latitude, double longitude, Instant at) {
        /** Leaves out the coordinates, so that no log line can carry them by accident. */
        @Override
        public String toString() {
            return "Point[hidden]";
        }
    }

    /** Replaces any point at the same time. It is ignored if {@link #delete} has been given this version or a later. */
    CompletableFuture<Void> add(UserId user, PastPosition point, long version, Instant expires, Instant now);

    /** Oldest first, both ends included, and none that has expired. */
    CompletableFuture<List<PastPosition>> read(UserId user, Instant from, Instant to, int limit, Instant now);

    /** Deletes the points up to a version, including any that are still on their way. */
    CompletableFuture<Void> delete(UserId user, long version, Instant now);

    /** Deletes what has expired, in a store that does not do so by itself. */
    CompletableFuture<Void> expire(Instant now);

    /** All of it, as erasure needs it. */
    UserDataSite userData();
}
