package dev.muster.core.store.sqlite;

import dev.muster.core.model.Deployment;
import dev.muster.core.store.Stamp;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

record SqliteStamp(SqliteReaders reader, SqliteWorker writer) implements Stamp {
    @Override
    public CompletableFuture<Optional<Deployment>> read() {
        return reader.submit(SqliteStamp::read);
    }

    @Override
    public CompletableFuture<Deployment> writeIfAbsent(Deployment deployment) {
        return writer.submit(sql -> {
            sql.update(
                    "INSERT OR IGNORE INTO deployment VALUES (1, ?, ?, ?)",
                    deployment.id(),
                    deployment.name(),
                    deployment.format());
            return read(sql).orElseThrow();
        });
    }

    static Optional<Deployment> read(Sql sql) throws SQLException {
        if (sql.first("SELECT 1 FROM sqlite_schema WHERE name = 'deployment'", row -> true)
                .isEmpty()) {
            return Optional.empty();
        }
        return sql.first(
                "SELECT id, name, format FROM deployment",
                row -> new Deployment(row.getString(1), row.getString(2), row.getInt(3)));
    }
}
