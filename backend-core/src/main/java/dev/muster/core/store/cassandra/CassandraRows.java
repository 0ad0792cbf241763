package dev.muster.core.store.cassandra;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Place;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A user's partition of one table.
 *
 * @param column one that every write sets
 */
record CassandraRows(Cql cql, String table, String column) {
    Place place(String name) {
        return new Place(Place.Store.DURABLE, name, user -> figure("count(*)", user), this::erase);
    }

    /** Some rows are stamped by Redis's clock, which may be ahead of this one, and a delete must outrank them. */
    CompletableFuture<Void> erase(UserId user) {
        return figure("max(writetime(" + column + "))", user)
                .thenCompose(written -> cql.run(
                        "DELETE FROM " + table + " USING TIMESTAMP ? WHERE user_id = ?",
                        Math.max(written, Clock.micros(Instant.now())),
                        user.value()))
                .thenRun(() -> {});
    }

    private CompletableFuture<Long> figure(String aggregate, UserId user) {
        return cql.first(
                        "SELECT " + aggregate + " FROM " + table + " WHERE user_id = ?",
                        row -> row.getLong(0),
                        user.value())
                .thenApply(Optional::orElseThrow);
    }
}
