package dev.muster.core.store.sqlite;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Version;
import dev.muster.core.store.AddedTables;
import dev.muster.core.zones.ZoneStore;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

record SqliteZones(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements ZoneStore {
    @Override
    public CompletableFuture<Void> put(Stored zone) {
        return writer.run(sql -> sql.update(
                "INSERT OR REPLACE INTO zones VALUES (?, ?, ?)",
                zone.zone().value(),
                zone.version(),
                requireNonNull(zone.geoJson())));
    }

    @Override
    public CompletableFuture<Void> delete(ZoneName zone) {
        return additions
                .orElse(
                        false,
                        () -> writer.submit(sql -> sql.update("DELETE FROM zones WHERE zone = ?", zone.value()) > 0))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<Stored>> get(ZoneName zone) {
        return additions.orElse(
                Optional.empty(),
                () -> reader.submit(sql -> sql.first(
                        "SELECT version, geojson FROM zones WHERE zone = ?",
                        row -> new Stored(zone, row.getLong(1), row.getString(2)),
                        zone.value())));
    }

    @Override
    public CompletableFuture<List<Version>> versions() {
        return additions.orElse(
                List.of(),
                () -> reader.submit(sql -> sql.query(
                        "SELECT zone, version FROM zones",
                        row -> new Version(new ZoneName(row.getString(1)), row.getLong(2)))));
    }
}
