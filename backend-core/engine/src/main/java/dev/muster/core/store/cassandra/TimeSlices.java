package dev.muster.core.store.cassandra;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import dev.muster.core.loop.Futures;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Reads a range of a partition that is ordered by time. An expired cell stays as a tombstone for
 * {@code gc_grace_seconds}, and Cassandra fails a read that passes 100,000 of them. Such a range is read again in
 * smaller slices.
 */
final class TimeSlices {
    private static final int SLICES = 16;

    /** Reads up to {@code limit} results between two times, both included. */
    interface Query<T> {
        CompletableFuture<List<T>> read(Instant from, Instant to, int limit);
    }

    private TimeSlices() {}

    static <T> CompletableFuture<List<T>> oldestFirst(Instant from, Instant to, int limit, Query<T> query) {
        return read(from, to, limit, query, false);
    }

    static <T> CompletableFuture<List<T>> newestFirst(Instant from, Instant to, int limit, Query<T> query) {
        return read(from, to, limit, query, true);
    }

    private static <T> CompletableFuture<List<T>> read(
            Instant from, Instant to, int limit, Query<T> query, boolean backwards) {
        long first = from.toEpochMilli();
        long last = to.toEpochMilli();
        return query.read(from, to, limit).exceptionallyCompose(failure -> {
            if (last <= first || !(Futures.cause(failure).getCause() instanceof ReadFailureException)) {
                return failedFuture(failure);
            }
            long length = (last - first) / SLICES + 1;
            CompletableFuture<List<T>> all = completedFuture(List.of());
            for (int i = 0; i < SLICES; i++) {
                long start = first + length * (backwards ? SLICES - 1 - i : i);
                long end = Math.min(last, start + length - 1);
                all = all.thenCompose(found -> start > end || found.size() >= limit
                        ? completedFuture(found)
                        : read(
                                        Instant.ofEpochMilli(start),
                                        Instant.ofEpochMilli(end),
                                        limit - found.size(),
                                        query,
                                        backwards)
                                .thenApply(more -> Stream.concat(found.stream(), more.stream())
                                        .toList()));
            }
            return all;
        });
    }
}
