package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import dev.muster.core.store.AddedTables;
import dev.muster.core.threads.InvitationStore;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

record SqliteInvitations(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements InvitationStore {
    @Override
    public CompletableFuture<Optional<DailyCount>> countOf(UserId user) {
        return reader.submit(sql -> countOf(sql, user));
    }

    @Override
    public CompletableFuture<Boolean> replaceCount(UserId user, @Nullable DailyCount before, DailyCount after) {
        return writer.submit(sql -> countOf(sql, user).equals(Optional.ofNullable(before))
                && sql.update(
                                "INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?)",
                                user.value(),
                                after.day(),
                                after.count(),
                                after.key())
                        > 0);
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(new SqliteRows(reader, writer, "invitations").place(PLACE));
    }

    private static Optional<DailyCount> countOf(Sql sql, UserId user) throws SQLException {
        return sql.first(
                "SELECT day, made, last_key FROM invitations WHERE user_id = ?",
                row -> new DailyCount(row.getLong(1), row.getInt(2), row.getString(3)),
                user.value());
    }
}
