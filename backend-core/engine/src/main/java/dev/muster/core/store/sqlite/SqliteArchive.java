package dev.muster.core.store.sqlite;

import dev.muster.core.archive.Archive;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

record SqliteArchive(SqliteReaders reader, SqliteWorker writer) implements Archive {
    @Override
    public CompletableFuture<Void> put(Series series, Entry entry) {
        return writer.submit(sql -> {
                    if (!series.kept().isZero()) {
                        sql.update(
                                "DELETE FROM archive WHERE series = ? AND at < ?",
                                series.word(),
                                entry.at().minus(series.kept()).toEpochMilli());
                    }
                    return sql.update(
                            "INSERT OR REPLACE INTO archive VALUES (?, ?, ?, ?)",
                            series.word(),
                            entry.at().toEpochMilli(),
                            entry.id(),
                            entry.text());
                })
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> remove(Series series, Entry entry) {
        return writer.submit(sql -> sql.update(
                        "DELETE FROM archive WHERE series = ? AND at = ? AND id = ?",
                        series.word(),
                        entry.at().toEpochMilli(),
                        entry.id()))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Entry>> read(Series series, Instant from, Instant to, int limit) {
        return reader.submit(sql -> sql.query(
                "SELECT at, id, body FROM archive WHERE series = ? AND at BETWEEN ? AND ? ORDER BY at DESC LIMIT ?",
                row -> new Entry(Instant.ofEpochMilli(row.getLong(1)), row.getString(2), row.getString(3)),
                series.word(),
                from.toEpochMilli(),
                to.toEpochMilli(),
                limit));
    }
}
