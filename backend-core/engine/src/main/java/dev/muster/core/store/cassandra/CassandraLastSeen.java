package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LastSeenStore;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The revision is the write's timestamp, so Cassandra itself keeps the latest transition, with no read and no lock. */
record CassandraLastSeen(Cql cql) implements LastSeenStore {
    private static final String SAVE = """
            INSERT INTO last_seen (user_id, last_active, last_active_device, transition_revision)
            VALUES (?, ?, ?, ?) USING TIMESTAMP ?
            """;

    @Override
    public CompletableFuture<Void> save(UserId user, LastSeen lastSeen) {
        Activity activity = lastSeen.activity();
        return cql.run(
                        SAVE,
                        user.value(),
                        activity.at(),
                        activity.device().value(),
                        lastSeen.revision(),
                        lastSeen.revision())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<LastSeen>> load(UserId user) {
        return cql.first(
                "SELECT last_active, last_active_device, transition_revision FROM last_seen WHERE user_id = ?",
                row -> new LastSeen(
                        new Activity(requireNonNull(row.getInstant(0)), new DeviceId(Cql.text(row, 1))),
                        row.getLong(2)),
                user.value());
    }
}
