package dev.muster.core.store.cassandra;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import dev.muster.core.store.AddedTables;
import dev.muster.core.threads.InvitationStore;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

record CassandraInvitations(Cql cql, AddedTables additions) implements InvitationStore {
    @Override
    public CompletableFuture<Optional<DailyCount>> countOf(UserId user) {
        return cql.first(
                "SELECT day, made, last_key FROM invitations WHERE user_id = ?",
                row -> new DailyCount(row.getLong(0), row.getInt(1), Cql.text(row, 2)),
                user.value());
    }

    @Override
    public CompletableFuture<Boolean> replaceCount(UserId user, @Nullable DailyCount before, DailyCount after) {
        return cql.batch(List.of(cql.bind(
                        "UPDATE invitations SET day = ?, made = ?, last_key = ? WHERE user_id = ? IF day = ? AND made = ?",
                        after.day(),
                        after.count(),
                        after.key(),
                        user.value(),
                        before == null ? null : before.day(),
                        before == null ? null : before.count())))
                .thenApply(AsyncResultSet::wasApplied);
    }

    @Override
    public UserDataSite userData() {
        return additions.orEmpty(new CassandraRows(cql, "invitations", "made").place(PLACE));
    }
}
