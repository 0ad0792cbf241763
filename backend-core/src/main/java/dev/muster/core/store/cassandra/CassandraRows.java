package dev.muster.core.store.cassandra;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Place;
import dev.muster.core.model.UserId;
import dev.muster.core.store.UserTable;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A user's row in one table. */
record CassandraRows(Cql cql, UserTable table) {
    Place place() {
        return new Place(
                Place.Store.DURABLE,
                table.words(),
                user -> writtenAt(user).thenApply(row -> row.stream().count()),
                this::erase);
    }

    /** Some rows are stamped by Redis's clock, which may be ahead of this one, and a delete must outrank them. */
    private CompletableFuture<Void> erase(UserId user) {
        return writtenAt(user)
                .thenCompose(row -> cql.run(
                        "DELETE FROM " + table.table() + " USING TIMESTAMP ? WHERE user_id = ?",
                        Math.max(row.orElse(0L), Clock.micros(Instant.now())),
                        user.value()))
                .thenRun(() -> {});
    }

    private CompletableFuture<Optional<Long>> writtenAt(UserId user) {
        return cql.first(
                "SELECT writetime(" + table.column() + ") FROM " + table.table() + " WHERE user_id = ?",
                row -> row.getLong(0),
                user.value());
    }
}
