package dev.muster.core.store.cassandra;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.store.AddedTables;
import dev.muster.core.threads.NotificationStore;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** An attempt's time is its write's timestamp, so Cassandra itself keeps the latest. */
record CassandraNotifications(Cql cql, AddedTables additions) implements NotificationStore {
    private static final String PUT = """
            INSERT INTO notifications (user_id, thread_id, seq, outcome, tries, at, expires)
            VALUES (?, ?, ?, ?, ?, ?, ?) USING TIMESTAMP ? AND TTL ?
            """;

    @Override
    public CompletableFuture<Void> put(UserId user, ThreadId thread, long seq, Attempt attempt, Instant expires) {
        return cql.run(
                        PUT,
                        user.value(),
                        thread.value(),
                        seq,
                        attempt.outcome().word(),
                        attempt.tries(),
                        attempt.at(),
                        expires,
                        Clock.micros(attempt.at()),
                        Cql.timeToLive(attempt.at(), expires))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<Attempt>> get(UserId user, ThreadId thread, long seq, Instant now) {
        return additions.orElse(
                Optional.empty(),
                () -> cql.first(
                        "SELECT outcome, tries, at FROM notifications WHERE user_id = ? AND thread_id = ? AND seq = ? AND expires > ? ALLOW FILTERING",
                        row -> new Attempt(
                                WireEnum.parse(Outcome.class, Cql.text(row, 0)).orElseThrow(),
                                row.getInt(1),
                                Cql.time(row, 2)),
                        user.value(),
                        thread.value(),
                        seq,
                        now));
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(new CassandraRows(cql, "notifications", "expires").place(PLACE));
    }
}
