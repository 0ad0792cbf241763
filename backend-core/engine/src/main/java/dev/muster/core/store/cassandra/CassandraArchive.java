package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import dev.muster.core.archive.Archive;
import dev.muster.core.loop.Futures;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

record CassandraArchive(Cql cql) implements Archive {
    @Override
    public CompletableFuture<Void> put(Series series, Entry entry) {
        return cql.run(
                        "INSERT INTO archive (series, bucket, at, id, body) VALUES (?, ?, ?, ?, ?) USING TTL ?",
                        series.word(),
                        series.bucketOf(entry.at()),
                        entry.at(),
                        entry.id(),
                        entry.text(),
                        (int) series.kept().toSeconds())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> remove(Series series, Entry entry) {
        return cql.run(
                        "DELETE FROM archive WHERE series = ? AND bucket = ? AND at = ? AND id = ?",
                        series.word(),
                        series.bucketOf(entry.at()),
                        entry.at(),
                        entry.id())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Entry>> read(Series series, Instant from, Instant to, int limit) {
        return Futures.each(
                        LongStream.rangeClosed(series.bucketOf(from), series.bucketOf(to))
                                .boxed()
                                .toList(),
                        bucket -> TimeSlices.newestFirst(
                                from,
                                to,
                                limit,
                                (start, end, most) -> cql.all(
                                        "SELECT at, id, body FROM archive WHERE series = ? AND bucket = ? AND at >= ? AND at <= ? LIMIT ?",
                                        row -> new Entry(
                                                requireNonNull(row.getInstant(0)), Cql.text(row, 1), Cql.text(row, 2)),
                                        series.word(),
                                        bucket,
                                        start,
                                        end,
                                        most)))
                .thenApply(buckets -> buckets.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(Entry::at).reversed())
                        .limit(limit)
                        .toList());
    }
}
