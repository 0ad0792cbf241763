package dev.muster.core.nearby;

import dev.muster.core.erasure.Fences;
import dev.muster.core.events.AppEvent;
import dev.muster.core.events.EventSink;
import dev.muster.core.events.EventType;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps the fixes of the users who ask for that, if the deployment allows it. */
@LoopConfined
public final class LocationHistory {
    public static final int LONGEST_PAGE = 1_000;

    /** {@code next} is the {@code from} of the following page, and null after the last. */
    @SchemaName(value = "LocationHistory", alias = "LocationHistoryTrail")
    public record Trail(
            List<HistoryStore.PastPosition> points,
            @Nullable Instant next) {}

    private final HistoryStore store;
    private final EventSink events;
    private final PositionStore positions;
    private final Fences fences;
    private final RetryQueue retries;
    private final Clock clock;
    private final Telemetry telemetry;
    private final Duration keptFor;

    LocationHistory(
            HistoryStore store,
            EventSink events,
            PositionStore positions,
            Fences fences,
            Duration keptFor,
            Clock clock,
            Loop loop,
            Telemetry telemetry) {
        this.store = store;
        this.events = events;
        this.positions = positions;
        this.fences = fences;
        this.keptFor = keptFor;
        this.clock = clock;
        this.telemetry = telemetry;
        retries = new RetryQueue(loop, telemetry);
    }

    public boolean isAllowed() {
        return !keptFor.isZero();
    }

    public CompletableFuture<Trail> read(UserId user, Instant from, Instant to, int limit) {
        if (to.isBefore(from)) {
            throw Refusal.badInput("from must not be after to.");
        }
        return store.read(user, from, to, limit + 1, clock.now())
                .thenApply(points -> points.size() > limit
                        ? new Trail(points.subList(0, limit), points.get(limit).at())
                        : new Trail(points, null));
    }

    /**
     * Deletes everything up to the user's latest version, which may be a little ahead of this node's estimate of the
     * store's clock.
     */
    public CompletableFuture<Void> delete(UserId user) {
        Instant now = clock.now();
        return telemetry
                .failures(BackgroundWork.POSITION_READ)
                .orElse(positions.read(user).thenApply(PositionStore.StoredPosition::version), 0L)
                .thenCompose(latest -> fences.guard(
                        List.of(user), () -> store.delete(user, Math.max(latest, Clock.micros(now)), now)));
    }

    /** Completes when every fix that has been taken is saved. */
    public CompletableFuture<Void> saved() {
        return retries.emptied();
    }

    void keep(UserId user, Fix fix) {
        Instant taken = clock.now();
        Instant expires = fix.at().plus(keptFor);
        HistoryStore.PastPosition point = new HistoryStore.PastPosition(
                fix.position().latitude(), fix.position().longitude(), fix.at());
        if (isAllowed()) {
            events.send(EventType.LOCATION, () -> AppEvent.Location.of(user, fix.position(), fix.at(), fix.version()));
            retries.add(() -> fences.isErasedSince(user, taken) || !expires.isAfter(clock.now())
                    ? Futures.done()
                    : fences.guard(List.of(user), () -> store.add(user, point, fix.version(), expires, clock.now()))
                            .thenRun(() -> telemetry.count(Count.HISTORY_SAVED)));
        }
    }

    void expire() {
        telemetry.failures(BackgroundWork.HISTORY_EXPIRY).watch(store.expire(clock.now()));
    }
}
