package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.riders.Tags;
import dev.muster.core.store.AddedTables;
import dev.muster.core.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

record SqliteRiders(SqliteReaders reader, SqliteWorker writer, AddedTables additions) implements RiderStore {
    private static final String SAVE_LATEST =
            "INSERT INTO riders VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET at = ?2, ping = ?3 WHERE at <= ?2";
    private static final String SAVE_TAGS =
            "INSERT INTO rider_tags VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET tags = ?2, version = ?3 WHERE version < ?3";
    private static final String SAVE_DAY =
            "INSERT INTO rider_days VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET seconds = ?3, through = ?4 WHERE through < ?4";

    @Override
    public CompletableFuture<Void> save(List<Ping> pings) {
        return writer.run(sql -> {
            for (Ping ping : pings) {
                String json = Json.write(ping);
                insert(sql, ping, json);
                sql.update(SAVE_LATEST, ping.rider().value(), ping.at().toEpochMilli(), json);
            }
            return true;
        });
    }

    @Override
    public CompletableFuture<Void> saveLate(Ping ping) {
        return writer.run(sql -> insert(sql, ping, Json.write(ping)));
    }

    @Override
    public CompletableFuture<Optional<ActivePeriod>> periodAt(UserId rider, Instant time) {
        return reader.submit(sql -> sql.first(
                "SELECT at, earns_until FROM rider_pings WHERE user_id = ? AND at <= ? ORDER BY at DESC LIMIT 1",
                SqliteRiders::period,
                rider.value(),
                time.toEpochMilli()));
    }

    @Override
    public CompletableFuture<Optional<Ping>> latest(UserId rider) {
        return reader.submit(
                sql -> sql.first("SELECT ping FROM riders WHERE user_id = ?", SqliteRiders::ping, rider.value()));
    }

    @Override
    public CompletableFuture<List<Ping>> riders(@Nullable UserId after, int most) {
        return reader.submit(sql -> sql.query(
                "SELECT ping FROM riders WHERE user_id > ? ORDER BY user_id LIMIT ?",
                SqliteRiders::ping,
                after == null ? "" : after.value(),
                most));
    }

    @Override
    public CompletableFuture<List<ActivePeriod>> periods(UserId rider, Instant from, Instant before, int most) {
        return reader.submit(sql -> sql.query(
                "SELECT at, earns_until FROM rider_pings WHERE user_id = ? AND at >= ? AND at < ? ORDER BY at LIMIT ?",
                SqliteRiders::period,
                rider.value(),
                from.toEpochMilli(),
                before.toEpochMilli(),
                most));
    }

    @Override
    public CompletableFuture<Totals> totals(UserId rider) {
        return reader.submit(sql -> Totals.of(sql.query(
                "SELECT day, seconds, through FROM rider_days WHERE user_id = ?",
                row -> new Totals(
                        Map.of(LocalDate.parse(row.getString(1)), row.getLong(2)),
                        Instant.ofEpochMilli(row.getLong(3))),
                rider.value())));
    }

    @Override
    public CompletableFuture<Void> saveTotals(UserId rider, Totals days) {
        return writer.run(sql -> {
            for (Map.Entry<LocalDate, Long> day : days.seconds().entrySet()) {
                sql.update(
                        SAVE_DAY,
                        rider.value(),
                        day.getKey().toString(),
                        day.getValue(),
                        days.through().toEpochMilli());
            }
            return true;
        });
    }

    @Override
    public CompletableFuture<Void> dropPings(UserId rider, Instant through) {
        return writer.run(sql -> sql.update(
                "DELETE FROM rider_pings WHERE user_id = ? AND at <= ?", rider.value(), through.toEpochMilli()));
    }

    @Override
    public CompletableFuture<Void> saveTags(Tags.OfRider tags) {
        return writer.run(
                sql -> sql.update(SAVE_TAGS, tags.rider().value(), tags.tags().toString(), tags.version()));
    }

    @Override
    public CompletableFuture<List<Tags.OfRider>> tags(@Nullable UserId after, int most) {
        return reader.submit(sql -> sql.query(
                "SELECT user_id, tags, version FROM rider_tags WHERE user_id > ? ORDER BY user_id LIMIT ?",
                row -> new Tags.OfRider(new UserId(row.getString(1)), Tags.parse(row.getString(2)), row.getLong(3)),
                after == null ? "" : after.value(),
                most));
    }

    @Override
    public UserDataSite userData() {
        return UserDataSite.together(List.of(
                rows("riders"), rows("rider_pings"), rows("rider_days"), additions.orEmpty(rows("rider_tags"))));
    }

    private UserDataSite rows(String table) {
        return new SqliteRows(reader, writer, table).place(PLACE);
    }

    private static int insert(Sql sql, Ping ping, String json) throws SQLException {
        return sql.update(
                "INSERT OR REPLACE INTO rider_pings VALUES (?, ?, ?, ?)",
                ping.rider().value(),
                ping.at().toEpochMilli(),
                ping.earnsUntil().toEpochMilli(),
                json);
    }

    private static ActivePeriod period(ResultSet row) throws SQLException {
        return new ActivePeriod(Instant.ofEpochMilli(row.getLong(1)), Instant.ofEpochMilli(row.getLong(2)));
    }

    private static Ping ping(ResultSet row) throws SQLException {
        return Json.read(row.getString(1), Ping.class);
    }
}
