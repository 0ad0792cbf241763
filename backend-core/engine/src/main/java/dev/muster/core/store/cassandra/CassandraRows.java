package dev.muster.core.store.cassandra;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A user's partition of one table.
 *
 * @param column one that every write sets
 */
record CassandraRows(Cql cql, String table, String column) {
    UserDataSite place(String name) {
        return new UserDataSite(UserDataSite.Store.DURABLE, name, user -> figure("count(*)", user), this::erase);
    }

    /**
     * Some rows use a version as their write timestamp, which may be ahead of the clock, so a second delete must be
     * stamped later than those. They are looked up after the first delete, which hides the tombstones that could fail
     * the read.
     */
    CompletableFuture<Void> erase(UserId user) {
        return delete(user, cql.stamp())
                .thenCompose(deleted -> figure("max(writetime(" + column + "))", user))
                .thenCompose(written -> written == 0 ? Futures.done() : delete(user, written));
    }

    private CompletableFuture<Void> delete(UserId user, long upTo) {
        return cql.run("DELETE FROM " + table + " USING TIMESTAMP ? WHERE user_id = ?", upTo, user.value())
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
