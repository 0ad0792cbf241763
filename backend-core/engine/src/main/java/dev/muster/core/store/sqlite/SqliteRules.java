package dev.muster.core.store.sqlite;

import dev.muster.core.model.UserId;
import dev.muster.core.nearby.RulesStore;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.text.Json;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

record SqliteRules(SqliteReaders reader, SqliteWorker writer) implements RulesStore {
    private static final String SAVE = """
            INSERT INTO sharing_rules VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET rules = ?2, version = ?3 WHERE version < ?3
            """;

    @Override
    public CompletableFuture<Void> save(UserId user, VersionedRules rules) {
        return writer.submit(sql -> sql.update(SAVE, user.value(), Json.write(rules.sharing()), rules.version()))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<VersionedRules>> load(UserId user) {
        return reader.submit(sql -> sql.first(
                "SELECT rules, version FROM sharing_rules WHERE user_id = ?",
                row -> new VersionedRules(Json.read(row.getString(1), Sharing.class), row.getLong(2)),
                user.value()));
    }
}
