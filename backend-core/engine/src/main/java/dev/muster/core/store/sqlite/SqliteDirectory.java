package dev.muster.core.store.sqlite;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.store.AddedTables;
import dev.muster.core.text.Json;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

record SqliteDirectory(SqliteReaders reader, SqliteWorker writer, AddedTables statuses) implements Directory {
    /** Gives a row for each of a list of users, in order. */
    private static final String PROFILES =
            "SELECT name, avatar, hide_last_seen, invisible, %s FROM json_each(?) LEFT JOIN profiles ON profiles.user_id = value ORDER BY key";

    private static final String WITH_STATUS =
            PROFILES.formatted("(SELECT status FROM statuses WHERE statuses.user_id = value)");
    private static final String WITHOUT_STATUS = PROFILES.formatted("NULL");

    @Override
    public CompletableFuture<Profile> profile(UserId user) {
        return profiles(List.of(user)).thenApply(one -> one.get(0));
    }

    @Override
    public CompletableFuture<List<Profile>> profiles(List<UserId> users) {
        return statuses.orElse(WITHOUT_STATUS, () -> completedFuture(WITH_STATUS))
                .thenCompose(query -> reader.submit(sql -> profiles(sql, query, users)));
    }

    @Override
    public CompletableFuture<Void> patch(UserId user, ProfilePatch patch) {
        return writer.submit(sql -> {
                    Profile profile = patch.applyTo(
                            profiles(sql, WITH_STATUS, List.of(user)).get(0));
                    if (profile.status() == null) {
                        sql.update("DELETE FROM statuses WHERE user_id = ?", user.value());
                    } else {
                        sql.update("INSERT OR REPLACE INTO statuses VALUES (?, ?)", user.value(), profile.status());
                    }
                    return sql.update(
                            "INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?, ?)",
                            user.value(),
                            profile.name(),
                            profile.avatar(),
                            profile.hideLastSeen(),
                            profile.invisible());
                })
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Set<UserId>> friends(UserId user) {
        return reader.submit(sql -> new LinkedHashSet<>(sql.query(
                "SELECT friend_id FROM friends WHERE user_id = ?", row -> new UserId(row.getString(1)), user.value())));
    }

    @Override
    public CompletableFuture<Void> befriend(Collection<Friendship> friendships) {
        return bothWays("INSERT OR IGNORE INTO friends VALUES (?, ?)", List.copyOf(friendships));
    }

    @Override
    public CompletableFuture<Void> unfriend(Friendship friendship) {
        return bothWays("DELETE FROM friends WHERE user_id = ? AND friend_id = ?", List.of(friendship));
    }

    private CompletableFuture<Void> bothWays(String statement, List<Friendship> friendships) {
        return writer.submit(sql -> {
                    for (Friendship friendship : friendships) {
                        sql.update(
                                statement,
                                friendship.one().value(),
                                friendship.other().value());
                        sql.update(
                                statement,
                                friendship.other().value(),
                                friendship.one().value());
                    }
                    return friendships;
                })
                .thenRun(() -> {});
    }

    private static List<Profile> profiles(Sql sql, String query, List<UserId> users) throws SQLException {
        return sql.query(
                query,
                row -> new Profile(
                        row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getString(5)),
                Json.write(users));
    }
}
