package dev.muster.core.store.cassandra;

import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Version;
import dev.muster.core.store.AddedTables;
import dev.muster.core.zones.ZoneStore;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

record CassandraZones(Cql cql, AddedTables additions) implements ZoneStore {
    @Override
    public CompletableFuture<Void> put(Stored zone) {
        return cql.run(
                        "INSERT INTO zones (zone, version, geojson) VALUES (?, ?, ?)",
                        zone.zone().value(),
                        zone.version(),
                        zone.geoJson())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> delete(ZoneName zone) {
        return additions
                .orElse(
                        false,
                        () -> cql.run("DELETE FROM zones WHERE zone = ?", zone.value())
                                .thenApply(deleted -> true))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<Stored>> get(ZoneName zone) {
        return additions.orElse(
                Optional.empty(),
                () -> cql.first(
                        "SELECT version, geojson FROM zones WHERE zone = ?",
                        row -> new Stored(zone, row.getLong(0), Cql.text(row, 1)),
                        zone.value()));
    }

    @Override
    public CompletableFuture<List<Version>> versions() {
        return additions.orElse(
                List.of(),
                () -> cql.all(
                        "SELECT zone, version FROM zones",
                        row -> new Version(new ZoneName(Cql.text(row, 0)), row.getLong(1))));
    }
}
