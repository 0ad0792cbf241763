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
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The latest ping and the totals are written with their own times as timestamps, so an older write loses. */
record CassandraRiders(Cql cql) implements RiderStore {
    @Override
    public CompletableFuture<Void> save(List<Ping> pings) {
        return Futures.each(pings, ping -> {
                    String json = Json.write(ping);
                    return cql.run(
                                    "INSERT INTO rider_pings (user_id, at, earns_until, ping) VALUES (?, ?, ?, ?)",
                                    ping.rider().value(),
                                    ping.at(),
                                    ping.earnsUntil(),
                                    json)
                            .thenCompose(saved -> cql.run(
                                    "INSERT INTO riders (user_id, ping) VALUES (?, ?) USING TIMESTAMP ?",
                                    ping.rider().value(),
                                    json,
                                    Clock.micros(ping.at())));
                })
                .thenRun(() -> {});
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
                row -> new ActivePeriod(Cql.time(row, 0), Cql.time(row, 1)),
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
    public UserDataSite userData() {
        return UserDataSite.together(List.of(
                new CassandraRows(cql, "riders", "ping").place(PLACE),
                new CassandraRows(cql, "rider_pings", "ping").place(PLACE),
                new CassandraRows(cql, "rider_days", "seconds").place(PLACE)));
    }

    private static Ping ping(Row row) {
        return Json.read(Cql.text(row, 0), Ping.class);
    }
}
