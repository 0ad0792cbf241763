package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.HistoryStore;
import dev.muster.core.nearby.HistoryStore.PastPosition;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A point's version is its write's timestamp, so a deletion's tombstone also covers a point that lands after it. */
record CassandraHistory(Cql cql) implements HistoryStore {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    @Override
    public CompletableFuture<Void> add(UserId user, PastPosition point, long version, Instant expires, Instant now) {
        return cql.run(
                        "INSERT INTO location_history (user_id, at, latitude, longitude, expires) VALUES (?, ?, ?, ?, ?) USING TIMESTAMP ? AND TTL ?",
                        user.value(),
                        point.at(),
                        point.latitude(),
                        point.longitude(),
                        expires,
                        version,
                        Cql.timeToLive(now, expires))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<PastPosition>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return TimeSlices.oldestFirst(
                from,
                to,
                limit,
                (start, end, most) -> cql.all(
                        "SELECT latitude, longitude, at FROM location_history WHERE user_id = ? AND at >= ? AND at <= ? AND expires > ? LIMIT ? ALLOW FILTERING",
                        row -> new PastPosition(row.getDouble(0), row.getDouble(1), requireNonNull(row.getInstant(2))),
                        user.value(),
                        start,
                        end,
                        now,
                        most));
    }

    @Override
    public CompletableFuture<Void> delete(UserId user, long version, Instant now) {
        return cql.run("DELETE FROM location_history USING TIMESTAMP ? WHERE user_id = ?", version, user.value())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Location history",
                this::count,
                new CassandraRows(cql, "location_history", "expires")::erase);
    }

    private CompletableFuture<Long> count(UserId user) {
        return TimeSlices.oldestFirst(
                        Instant.EPOCH,
                        END_OF_TIME,
                        Integer.MAX_VALUE,
                        (start, end, most) -> cql.all(
                                "SELECT count(*) FROM location_history WHERE user_id = ? AND at >= ? AND at <= ?",
                                row -> row.getLong(0),
                                user.value(),
                                start,
                                end))
                .thenApply(counts -> counts.stream().mapToLong(Long::longValue).sum());
    }
}
