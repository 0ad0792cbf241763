package dev.muster.core.store.sqlite;

import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

record SqliteDirectory(SqliteReaders reader, SqliteWorker writer) implements Directory {
    @Override
    public CompletableFuture<Profile> profile(UserId user) {
        return reader.submit(sql -> profile(sql, user));
    }

    @Override
    public CompletableFuture<List<Profile>> profiles(List<UserId> users) {
        return reader.submit(sql -> {
            Map<String, Profile> found = new HashMap<>();
            sql.query(
                            "SELECT name, avatar, hide_last_seen, invisible, user_id FROM json_each(?) JOIN profiles ON user_id = value",
                            row -> Map.entry(row.getString(5), profile(row)),
                            Json.write(users))
                    .forEach(row -> found.put(row.getKey(), row.getValue()));
            return users.stream()
                    .map(user -> found.getOrDefault(user.value(), Profile.EMPTY))
                    .toList();
        });
    }

    @Override
    public CompletableFuture<Void> patch(UserId user, ProfilePatch patch) {
        return writer.submit(sql -> {
                    Profile profile = patch.applyTo(profile(sql, user));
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

    private static Profile profile(Sql sql, UserId user) throws SQLException {
        return sql.first(
                        "SELECT name, avatar, hide_last_seen, invisible FROM profiles WHERE user_id = ?",
                        SqliteDirectory::profile,
                        user.value())
                .orElse(Profile.EMPTY);
    }

    private static Profile profile(ResultSet row) throws SQLException {
        return new Profile(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4));
    }
}
