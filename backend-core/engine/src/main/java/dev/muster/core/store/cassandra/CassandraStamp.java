package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.model.Deployment;
import dev.muster.core.store.Stamp;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The deployment's stamp in Cassandra. A server that rejoins must show the first stamp that was read or written here.
 */
record CassandraStamp(Cql cql) implements Stamp {
    static final String READ = "SELECT id, name, format FROM deployment WHERE only_row = 1";

    @Override
    public CompletableFuture<Optional<Deployment>> read() {
        return cql.first(READ, row -> expected(deployment(row)));
    }

    @Override
    public CompletableFuture<Deployment> writeIfAbsent(Deployment deployment) {
        return cql.run(
                        "INSERT INTO deployment (only_row, id, name, format) VALUES (1, ?, ?, ?) IF NOT EXISTS",
                        deployment.id(),
                        deployment.name(),
                        deployment.format())
                .thenApply(result ->
                        expected(result.wasApplied() ? deployment : deployment(requireNonNull(result.one()))));
    }

    private Deployment expected(Deployment stamp) {
        VerifiedServersPolicy.expect(cql.session(), stamp);
        return stamp;
    }

    static Deployment deployment(Row row) {
        return new Deployment(
                requireNonNull(row.getString("id")), requireNonNull(row.getString("name")), row.getInt("format"));
    }
}
