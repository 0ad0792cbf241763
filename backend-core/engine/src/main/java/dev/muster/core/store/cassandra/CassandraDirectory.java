package dev.muster.core.store.cassandra;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.store.AddedTables;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

record CassandraDirectory(Cql cql, AddedTables statusColumn) implements Directory {
    private static final String PROFILE =
            "SELECT name, avatar, hide_last_seen, invisible, %s FROM profiles WHERE user_id = ?";
    private static final String WITH_STATUS = PROFILE.formatted("status");
    private static final String WITHOUT_STATUS = PROFILE.formatted("(text) null");
    private static final int FRIENDSHIPS_AT_ONCE = 100;

    @Override
    public CompletableFuture<Profile> profile(UserId user) {
        return statusColumn
                .orElse(WITHOUT_STATUS, () -> completedFuture(WITH_STATUS))
                .thenCompose(query -> cql.first(
                        query,
                        row -> new ProfilePatch(
                                        row.getString(0),
                                        row.getString(1),
                                        row.getBoolean(2),
                                        row.getBoolean(3),
                                        row.getString(4))
                                .applyTo(Profile.EMPTY),
                        user.value()))
                .thenApply(found -> found.orElse(Profile.EMPTY));
    }

    @Override
    public CompletableFuture<Void> patch(UserId user, ProfilePatch patch) {
        return cql.bind(
                        "INSERT INTO profiles (user_id, name, avatar, hide_last_seen, invisible, status) VALUES (?, ?, ?, ?, ?, ?)",
                        user.value(),
                        patch.name(),
                        patch.avatar(),
                        patch.hideLastSeen(),
                        patch.invisible(),
                        patch.status())
                .thenCompose(statement -> cql.run(withoutNulls(statement)))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Set<UserId>> friends(UserId user) {
        return cql.all(
                        "SELECT friend_id FROM friends WHERE user_id = ?",
                        row -> new UserId(Cql.text(row, 0)),
                        user.value())
                .thenApply(LinkedHashSet::new);
    }

    @Override
    public CompletableFuture<Void> befriend(Collection<Friendship> friendships) {
        return Futures.inBatches(
                List.copyOf(friendships),
                FRIENDSHIPS_AT_ONCE,
                friendship -> bothWays("INSERT INTO friends (user_id, friend_id) VALUES (?, ?)", friendship));
    }

    @Override
    public CompletableFuture<Void> unfriend(Friendship friendship) {
        return bothWays("DELETE FROM friends WHERE user_id = ? AND friend_id = ?", friendship);
    }

    private CompletableFuture<Void> bothWays(String statement, Friendship friendship) {
        String one = friendship.one().value();
        String other = friendship.other().value();
        return bothOrNeither(cql, cql.bind(statement, one, other), cql.bind(statement, other, one));
    }

    /** A logged batch, so that neither direction can land without the other following it. */
    static CompletableFuture<Void> bothOrNeither(
            Cql cql, CompletableFuture<BoundStatement> one, CompletableFuture<BoundStatement> other) {
        return one.thenCombine(other, (forth, back) -> BatchStatement.newInstance(BatchType.LOGGED, forth, back))
                .thenCompose(cql::run)
                .thenRun(() -> {});
    }

    /** A null would delete its column; a value that is not set leaves the column alone. */
    private static BoundStatement withoutNulls(BoundStatement statement) {
        BoundStatement result = statement;
        for (int i = 0; i < statement.size(); i++) {
            if (statement.isNull(i)) {
                result = result.unset(i);
            }
        }
        return result;
    }
}
