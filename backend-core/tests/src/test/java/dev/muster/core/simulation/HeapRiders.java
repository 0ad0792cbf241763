package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.riders.Tags;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** The {@link HeapStore}'s riders. */
final class HeapRiders implements RiderStore {
    private final NavigableMap<UserId, Ping> latest = new TreeMap<>();
    private final NavigableMap<UserId, Tags.OfRider> tags = new TreeMap<>();
    private final Map<UserId, NavigableMap<Instant, ActivePeriod>> pings = new HashMap<>();
    private final Map<UserId, Map<LocalDate, Totals>> days = new HashMap<>();

    @Override
    public CompletableFuture<Void> save(List<Ping> some) {
        for (Ping ping : some) {
            pingsOf(ping.rider()).put(ping.at(), ping.period());
            latest.merge(ping.rider(), ping, (before, now) -> before.at().isAfter(now.at()) ? before : now);
        }
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> saveLate(Ping ping) {
        pingsOf(ping.rider()).put(ping.at(), ping.period());
        return Futures.done();
    }

    @Override
    public CompletableFuture<Optional<ActivePeriod>> periodAt(UserId rider, Instant time) {
        return completedFuture(
                Optional.ofNullable(pingsOf(rider).floorEntry(time)).map(Map.Entry::getValue));
    }

    @Override
    public CompletableFuture<Void> saveTags(Tags.OfRider some) {
        tags.merge(some.rider(), some, BinaryOperator.maxBy(Comparator.comparingLong(Tags.OfRider::version)));
        return Futures.done();
    }

    @Override
    public CompletableFuture<List<Tags.OfRider>> tags(UserId after, int most) {
        return completedFuture((after == null ? tags : tags.tailMap(after, false))
                .values().stream().limit(most).toList());
    }

    @Override
    public CompletableFuture<Optional<Ping>> latest(UserId rider) {
        return completedFuture(Optional.ofNullable(latest.get(rider)));
    }

    @Override
    public CompletableFuture<List<Ping>> riders(UserId after, int most) {
        return completedFuture((after == null ? latest : latest.tailMap(after, false))
                .values().stream().limit(most).toList());
    }

    @Override
    public CompletableFuture<List<ActivePeriod>> periods(UserId rider, Instant from, Instant before, int most) {
        return completedFuture(pingsOf(rider).subMap(from, before).values().stream()
                .limit(most)
                .toList());
    }

    @Override
    public CompletableFuture<Totals> totals(UserId rider) {
        return completedFuture(Totals.of(List.copyOf(daysOf(rider).values())));
    }

    @Override
    public CompletableFuture<Void> saveTotals(UserId rider, Totals some) {
        some.seconds()
                .forEach((day, seconds) -> daysOf(rider)
                        .merge(
                                day,
                                new Totals(Map.of(day, seconds), some.through()),
                                BinaryOperator.maxBy(Comparator.comparing(Totals::through))));
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> dropPings(UserId rider, Instant through) {
        pingsOf(rider).headMap(through, true).clear();
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                PLACE,
                rider -> completedFuture(pingsOf(rider).size()
                        + daysOf(rider).size()
                        + (latest.containsKey(rider) ? 1L : 0)
                        + (tags.containsKey(rider) ? 1 : 0)),
                rider -> {
                    Stream.of(latest, pings, days, tags).forEach(table -> table.remove(rider));
                    return Futures.done();
                });
    }

    private NavigableMap<Instant, ActivePeriod> pingsOf(UserId rider) {
        return pings.computeIfAbsent(rider, none -> new TreeMap<>());
    }

    private Map<LocalDate, Totals> daysOf(UserId rider) {
        return days.computeIfAbsent(rider, none -> new TreeMap<>());
    }
}
