package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.riders.Tags;
import dev.muster.core.store.AddedTables;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The latest ping, the tags and the totals are written with their own times as timestamps, so an older write loses. */
record CassandraRiders(Cql cql, AddedTables additions) implements RiderStore {
    @Override
    public CompletableFuture<Void> save(List<Ping> pings) {
        return Futures.each(pings, ping -> {
                    String json = Json.write(ping);
                    return insert(ping, json)
                            .thenCompose(saved -> cql.run(
                                    "INSERT INTO riders (user_id, ping) VALUES (?, ?) USING TIMESTAMP ?",
                                    ping.rider().value(),
                                    json,
                                    Clock.micros(ping.at())));
                })
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> saveLate(Ping ping) {
        return insert(ping, Json.write(ping)).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Optional<ActivePeriod>> periodAt(UserId rider, Instant time) {
        return cql.first(
                "SELECT at, earns_until FROM rider_pings WHERE user_id = ? AND at <= ? ORDER BY at DESC LIMIT 1",
                CassandraRiders::period,
                rider.value(),
                time);
    }

    @Override
    public CompletableFuture<Optional<Ping>> latest(UserId rider) {
        return cql.first("SELECT ping FROM riders WHERE user_id = ?", CassandraRiders::ping, rider.value());
    }

    @Override
    public CompletableFuture<List<Ping>> riders(@Nullable UserId after, int most) {
        return after == null
                ? cql.all("SELECT ping FROM riders LIMIT ?", CassandraRiders::ping, most)
                : cql.all(
                        "SELECT ping FROM riders WHERE token(user_id) > token(?) LIMIT ?",
                        CassandraRiders::ping,
                        after.value(),
                        most);
    }

    @Override
    public CompletableFuture<List<ActivePeriod>> periods(UserId rider, Instant from, Instant before, int most) {
        return cql.all(
                "SELECT at, earns_until FROM rider_pings WHERE user_id = ? AND at >= ? AND at < ? LIMIT ?",
                CassandraRiders::period,
                rider.value(),
                from,
                before,
                most);
    }

    @Override
    public CompletableFuture<Totals> totals(UserId rider) {
        return cql.all(
                        "SELECT day, seconds, through FROM rider_days WHERE user_id = ?",
                        row -> new Totals(
                                Map.of(requireNonNull(row.getLocalDate(0)), row.getLong(1)), Cql.time(row, 2)),
                        rider.value())
                .thenApply(Totals::of);
    }

    @Override
    public CompletableFuture<Void> saveTotals(UserId rider, Totals days) {
        return cql.batch(days.seconds().entrySet().stream()
                        .map(day -> cql.bind(
                                "INSERT INTO rider_days (user_id, day, seconds, through) VALUES (?, ?, ?, ?) USING TIMESTAMP ?",
                                rider.value(),
                                day.getKey(),
                                day.getValue(),
                                days.through(),
                                Clock.micros(days.through())))
                        .toList())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> dropPings(UserId rider, Instant through) {
        return cql.run("DELETE FROM rider_pings WHERE user_id = ? AND at <= ?", rider.value(), through)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> saveTags(Tags.OfRider tags) {
        return cql.run(
                        "INSERT INTO rider_tags (user_id, tags, version) VALUES (?, ?, ?) USING TIMESTAMP ?",
                        tags.rider().value(),
                        tags.tags().toString(),
                        tags.version(),
                        tags.version())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Tags.OfRider>> tags(@Nullable UserId after, int most) {
        Function<Row, Tags.OfRider> read =
                row -> new Tags.OfRider(new UserId(Cql.text(row, 0)), Tags.parse(row.getString(1)), row.getLong(2));
        return after == null
                ? cql.all("SELECT user_id, tags, version FROM rider_tags LIMIT ?", read, most)
                : cql.all(
                        "SELECT user_id, tags, version FROM rider_tags WHERE token(user_id) > token(?) LIMIT ?",
                        read,
                        after.value(),
                        most);
    }

    @Override
    public UserDataSite userData() {
        return UserDataSite.together(List.of(
                new CassandraRows(cql, "riders", "ping").place(PLACE),
                new CassandraRows(cql, "rider_pings", "ping").place(PLACE),
                new CassandraRows(cql, "rider_days", "seconds").place(PLACE),
                additions.orEmpty(new CassandraRows(cql, "rider_tags", "version").place(PLACE))));
    }

    private CompletableFuture<?> insert(Ping ping, String json) {
        return cql.run(
                "INSERT INTO rider_pings (user_id, at, earns_until, ping) VALUES (?, ?, ?, ?)",
                ping.rider().value(),
                ping.at(),
                ping.earnsUntil(),
                json);
    }

    private static ActivePeriod period(Row row) {
        return new ActivePeriod(Cql.time(row, 0), Cql.time(row, 1));
    }

    private static Ping ping(Row row) {
        return Json.read(Cql.text(row, 0), Ping.class);
    }
}
