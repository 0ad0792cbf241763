package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import dev.muster.core.people.SearchIndex;
import dev.muster.core.store.AddedTables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

record SqliteSearchIndex(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements SearchIndex {
    /** Text is compared as UTF-8, in which no character has the byte F8. */
    private static final String STARTING_WITH = """
            SELECT term, user_id FROM search_terms WHERE term >= ?1 AND term < ?1 || x'F8'
            ORDER BY term, user_id LIMIT ?2
            """;

    @Override
    public CompletableFuture<Set<String>> termsOf(UserId user) {
        return reader.submit(sql -> new TreeSet<>(
                sql.query("SELECT term FROM search_terms WHERE user_id = ?", row -> row.getString(1), user.value())));
    }

    @Override
    public CompletableFuture<Void> change(UserId user, Set<String> added, Set<String> removed) {
        return writer.run(sql -> {
            for (String term : added) {
                sql.update("INSERT OR IGNORE INTO search_terms VALUES (?, ?)", term, user.value());
            }
            for (String term : removed) {
                sql.update("DELETE FROM search_terms WHERE term = ? AND user_id = ?", term, user.value());
            }
            return true;
        });
    }

    @Override
    public CompletableFuture<List<Hit>> startingWith(String prefix, int most) {
        return additions.orElse(
                List.of(),
                () -> reader.submit(sql -> sql.query(
                        STARTING_WITH, row -> new Hit(row.getString(1), new UserId(row.getString(2))), prefix, most)));
    }

    @Override
    public CompletableFuture<Page<UserId>> usersIn(Source source, String cursor, int size) {
        return reader.submit(sql -> {
            List<UserId> users = sql.query(
                    "SELECT DISTINCT user_id FROM " + source.table() + " WHERE user_id > ? ORDER BY user_id LIMIT ?",
                    row -> new UserId(row.getString(1)),
                    cursor,
                    size);
            return new Page<>(
                    users, users.size() < size ? null : users.get(size - 1).value());
        });
    }

    @Override
    public CompletableFuture<Backfill> backfill() {
        return additions.orElse(
                Backfill.NOT_BEGUN,
                () -> reader.submit(sql -> sql.first(
                                "SELECT requested, request, source, cursor FROM search_backfill",
                                row -> new Backfill(
                                        row.getLong(1),
                                        new Progress(row.getLong(2), Source.named(row.getString(3)), row.getString(4))))
                        .orElseThrow()));
    }

    @Override
    public CompletableFuture<Void> requestBackfill(long request) {
        return writer.run(sql -> sql.update("UPDATE search_backfill SET requested = ?", request));
    }

    @Override
    public CompletableFuture<Void> saveProgress(Progress progress) {
        Source source = progress.source();
        return writer.run(sql -> sql.update(
                "UPDATE search_backfill SET request = ?, source = ?, cursor = ?",
                progress.request(),
                source == null ? null : source.word(),
                progress.cursor()));
    }

    /** The backfill's cursor is a user's id, so erasing that user sends the walk back to the start of its table. */
    @Override
    public UserDataSite userData() {
        return additions.orEmpty(UserDataSite.together(List.of(
                new SqliteRows(reader, writer, "search_terms").place(PLACE),
                new UserDataSite(
                        UserDataSite.Store.DURABLE,
                        PLACE,
                        user -> backfill()
                                .thenApply(at -> at.progress().cursor().equals(user.value()) ? 1L : 0L),
                        user -> writer.run(sql -> sql.update(
                                "UPDATE search_backfill SET cursor = '' WHERE cursor = ?", user.value()))))));
    }
}
