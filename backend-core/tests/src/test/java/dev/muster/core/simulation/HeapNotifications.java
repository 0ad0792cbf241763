package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.NotificationStore;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s outcomes of the webhook. */
final class HeapNotifications implements NotificationStore {
    private record Key(UserId user, ThreadId thread, long seq) {}

    private record Kept(Attempt attempt, Instant expires) {}

    private final Map<Key, Kept> rows = new LinkedHashMap<>();

    @Override
    public CompletableFuture<Void> put(UserId user, ThreadId thread, long seq, Attempt attempt, Instant expires) {
        rows.merge(
                new Key(user, thread, seq),
                new Kept(attempt, expires),
                (old, added) -> attempt.at().isAfter(old.attempt().at()) ? added : old);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Optional<Attempt>> get(UserId user, ThreadId thread, long seq, Instant now) {
        return completedFuture(Optional.ofNullable(rows.get(new Key(user, thread, seq)))
                .filter(kept -> kept.expires().isAfter(now))
                .map(Kept::attempt));
    }

    @Override
    public CompletableFuture<Void> expire(Instant now) {
        rows.values().removeIf(kept -> !kept.expires().isAfter(now));
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return HeapStore.place(PLACE, rows.keySet(), (key, user) -> key.user().equals(user));
    }
}
