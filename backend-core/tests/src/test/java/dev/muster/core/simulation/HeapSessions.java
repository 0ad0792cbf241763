package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.PastSession;
import dev.muster.core.presence.SessionStore;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s ended sessions. */
final class HeapSessions implements SessionStore {
    private record Key(UserId user, long connection, DeviceId device) {}

    private record Kept(PastSession session, Instant expires) {}

    private final Map<Key, Kept> rows = new LinkedHashMap<>();
    private Instant horizon;

    @Override
    public CompletableFuture<Void> add(UserId user, PastSession session, Instant expires, Instant now) {
        rows.merge(
                new Key(user, session.connection(), session.device()),
                new Kept(session, expires),
                (old, added) -> session.cause().isEstimate() ? old : added);
        return Futures.done();
    }

    @Override
    public CompletableFuture<List<PastSession>> read(UserId user, Instant from, Instant to, int limit, Instant now) {
        return completedFuture(rows.entrySet().stream()
                .filter(row -> row.getKey().user().equals(user)
                        && row.getValue().expires().isAfter(now))
                .map(row -> row.getValue().session())
                .filter(session -> !session.from().isAfter(to) && session.to().toEpochMilli() >= from.toEpochMilli())
                .sorted(Comparator.comparingLong(PastSession::connection).reversed())
                .limit(limit)
                .toList());
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        rows.values().removeIf(kept -> !kept.expires().isAfter(now));
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> raiseHorizon(Instant time) {
        horizon = horizon == null || time.isAfter(horizon) ? time : horizon;
        return Futures.done();
    }

    @Override
    public CompletableFuture<Optional<Instant>> horizon() {
        return completedFuture(Optional.ofNullable(horizon));
    }

    @Override
    public UserDataSite userData() {
        return HeapStore.place(PLACE, rows.keySet(), (key, user) -> key.user().equals(user));
    }
}
