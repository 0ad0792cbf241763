package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.HistoryStore;
import dev.muster.core.nearby.HistoryStore.PastPosition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s history. */
final class HeapHistory implements HistoryStore {
    private record Kept(PastPosition point, long version, Instant expires) {}

    private final Map<UserId, Map<Instant, Kept>> trails = new HashMap<>();
    private final Map<UserId, Long> deletedUpTo = new HashMap<>();

    @Override
    public CompletableFuture<Void> add(UserId user, PastPosition point, long version, Instant expires, Instant now) {
        if (version > deletedUpTo.getOrDefault(user, 0L)) {
            of(user).put(point.at(), new Kept(point, version, expires));
        }
        return Futures.done();
    }

    @Override
    public CompletableFuture<List<PastPosition>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return completedFuture(of(user).values().stream()
                .filter(kept -> kept.expires().isAfter(now))
                .map(Kept::point)
                .filter(point -> !point.at().isBefore(from) && !point.at().isAfter(to))
                .limit(limit)
                .toList());
    }

    @Override
    public CompletableFuture<Void> delete(UserId user, long version, Instant now) {
        deletedUpTo.merge(user, version, Math::max);
        of(user).values().removeIf(kept -> kept.version() <= version);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        trails.values()
                .forEach(
                        trail -> trail.values().removeIf(kept -> !kept.expires().isAfter(now)));
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Location history",
                user -> completedFuture((long) of(user).size()),
                user -> {
                    trails.remove(user);
                    return Futures.done();
                });
    }

    private Map<Instant, Kept> of(UserId user) {
        return trails.computeIfAbsent(user, none -> new TreeMap<>());
    }
}
