package dev.muster.core.store.cassandra;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.store.AddedTables;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * A block is a row under each of its two users, and {@code own} is true under the one who made it. Unblocking clears
 * {@code in_force} and deletes nothing: with enough tombstones, a user could make their own partition unreadable.
 */
record CassandraBlocks(Cql cql, AddedTables additions) implements BlockStore {
    private static final String PUT = "INSERT INTO blocks (user_id, own, other_id, in_force) VALUES (?, ?, ?, ?)";
    private static final int DELETED_AT_ONCE = 100;

    private record Side(boolean own, UserId other) {}

    @Override
    public CompletableFuture<Lists> blocksOf(UserId user) {
        return additions.orElse(
                Lists.EMPTY,
                () -> sides(user, " AND in_force = true ALLOW FILTERING")
                        .thenApply(sides -> new Lists(others(sides, true), others(sides, false))));
    }

    @Override
    public CompletableFuture<Boolean> hasBlocked(UserId user, UserId other) {
        return cql.first(
                        "SELECT in_force FROM blocks WHERE user_id = ? AND own = true AND other_id = ?",
                        row -> row.getBoolean(0),
                        user.value(),
                        other.value())
                .thenApply(found -> found.orElse(false));
    }

    @Override
    public CompletableFuture<Void> block(UserId user, UserId other) {
        return put(user, other, true);
    }

    /** It writes only over a block that has been made, so that unblocking strangers stores nothing. */
    @Override
    public CompletableFuture<Void> unblock(UserId user, UserId other) {
        return cql.run(
                        "SELECT in_force FROM blocks WHERE user_id = ? AND own = true AND other_id = ?",
                        user.value(),
                        other.value())
                .thenCompose(rows -> rows.one() == null ? Futures.done() : put(user, other, false));
    }

    /** The user's own partition is deleted last, because it is the only way to find the rows under other users. */
    @Override
    public UserDataSite userData() {
        CassandraRows own = new CassandraRows(cql, "blocks", "in_force");
        return additions.orEmpty(new UserDataSite(
                UserDataSite.Store.DURABLE,
                PLACE,
                own.place(PLACE).count(),
                user -> sides(user, "")
                        .thenCompose(sides -> Futures.inBatches(
                                sides,
                                DELETED_AT_ONCE,
                                side -> cql.run(
                                                "DELETE FROM blocks WHERE user_id = ? AND own = ? AND other_id = ?",
                                                side.other().value(),
                                                !side.own(),
                                                user.value())
                                        .thenRun(() -> {})))
                        .thenCompose(deleted -> own.erase(user))));
    }

    private CompletableFuture<Void> put(UserId user, UserId other, boolean inForce) {
        return CassandraDirectory.bothOrNeither(
                cql,
                cql.bind(PUT, user.value(), true, other.value(), inForce),
                cql.bind(PUT, other.value(), false, user.value(), inForce));
    }

    private CompletableFuture<List<Side>> sides(UserId user, String filter) {
        return cql.all(
                "SELECT own, other_id FROM blocks WHERE user_id = ?" + filter,
                row -> new Side(row.getBoolean(0), new UserId(Cql.text(row, 1))),
                user.value());
    }

    private static Set<UserId> others(List<Side> sides, boolean own) {
        return sides.stream().filter(side -> side.own() == own).map(Side::other).collect(Collectors.toSet());
    }
}
