package dev.muster.core.store.cassandra;

import dev.muster.core.model.UserId;
import dev.muster.core.nearby.RulesStore;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.text.Json;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The version is the write's timestamp, so a late write of older rules loses. */
record CassandraRules(Cql cql) implements RulesStore {
    @Override
    public CompletableFuture<Void> save(UserId user, VersionedRules rules) {
        return cql.run(
                        "INSERT INTO sharing_rules (user_id, rules, version) VALUES (?, ?, ?) USING TIMESTAMP ?",
                        user.value(),
                        Json.write(rules.sharing()),
                        rules.version(),
                        rules.version())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<VersionedRules>> load(UserId user) {
        return cql.first(
                "SELECT rules, version FROM sharing_rules WHERE user_id = ?",
                row -> new VersionedRules(Json.read(Cql.text(row, 0), Sharing.class), row.getLong(1)),
                user.value());
    }
}
