package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Priority;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a position from a device: stores it, hands it to the publisher, and advises the device when to send the next.
 */
@LoopConfined
final class LocationUpdates {
    private static final int MAX_REMEMBERED = 1_000_000;

    private record Remembered(SpeedEstimate estimate, Duration keptFor) {}

    /** {@code Expiry.writing} does this, but needs Caffeine 3.2, and an app that embeds a node may choose an older one. */
    private static final class AfterKeptFor implements Expiry<UserId, Remembered> {
        @Override
        public long expireAfterCreate(UserId user, Remembered speed, long now) {
            return speed.keptFor().toNanos();
        }

        @Override
        public long expireAfterUpdate(UserId user, Remembered speed, long now, long left) {
            return speed.keptFor().toNanos();
        }

        @Override
        public long expireAfterRead(UserId user, Remembered speed, long now, long left) {
            return left;
        }
    }

    private final PositionStore positions;
    private final Duration interval;
    private final Clock clock;
    private final Scheduler scheduler;
    private final Loop loop;
    private final SharingService sharingService;
    private final PositionPublisher publisher;
    private final LocationHistory history;

    private final Cache<UserId, Remembered> speeds;

    LocationUpdates(
            PositionStore positions,
            SharingService sharingService,
            PositionPublisher publisher,
            LocationHistory history,
            Duration interval,
            Clock clock,
            Scheduler scheduler,
            Loop loop,
            Telemetry telemetry) {
        this.scheduler = scheduler;
        this.positions = positions;
        this.interval = interval;
        this.clock = clock;
        this.loop = loop;
        this.sharingService = sharingService;
        this.publisher = publisher;
        this.history = history;
        speeds = Caffeine.newBuilder()
                .maximumSize(MAX_REMEMBERED)
                .expireAfter(new AfterKeptFor())
                .evictionListener((@Nullable UserId user, @Nullable Remembered speed, RemovalCause cause) ->
                        telemetry.count(Count.SPEEDS_FORGOTTEN, cause == RemovalCause.SIZE ? 1 : 0))
                .ticker(clock::nanos)
                .executor(Runnable::run)
                .build();
    }

    /** Completes on the loop with the advised wait. The position expires after twice that. */
    CompletableFuture<Duration> locate(UserId user, LocationRequest request) {
        Position position = request.position();
        Instant at = Timestamps.measured(request.timestamp(), clock.now());

        Remembered last = speeds.getIfPresent(user);
        SpeedEstimate speedEstimate = last == null
                ? SpeedEstimate.first(position, at)
                : last.estimate().to(position, at, interval);
        Duration cap = publisher.capAt(position);
        Duration advice = Collections.max(List.of(speedEstimate.pace().advice(interval), cap));
        Supplier<CompletableFuture<PositionStore.PutResult>> put =
                () -> positions.put(user, position, at, advice.multipliedBy(2));
        return loop.on(scheduler
                        .run(Priority.POSITION, user, put)
                        .thenCompose(first -> first == PositionStore.PutResult.Refused.NO_RULES
                                ? sharingService.restoreRules(user).thenCompose(restored -> put.get())
                                : completedFuture(first)))
                .thenApply(outcome -> {
                    if (outcome instanceof PositionStore.PutResult.Stored stored) {
                        remember(user, speedEstimate, advice);
                        publish(user, stored, cap);
                    } else if (outcome == PositionStore.PutResult.Refused.OFFLINE) {
                        throw new Refusal(Refusal.Code.OFFLINE, "Only a user who is online or away has a position.");
                    } else if (outcome != PositionStore.PutResult.Refused.OLDER) {
                        throw new Refusal(Refusal.Code.NOT_SHARING, "Sharing is off. Turn it on first.");
                    }
                    return advice;
                });
    }

    /** Each speed estimate holds a position, so expired ones must be dropped even when nobody reports a new one. */
    void dropExpired() {
        speeds.cleanUp();
    }

    private void remember(UserId user, SpeedEstimate speedEstimate, Duration advice) {

        Duration longest = Collections.max(List.of(advice, SpeedEstimate.Pace.STILL.advice(interval)));
        speeds.put(user, new Remembered(speedEstimate, longest.multipliedBy(2)));
    }

    private void publish(UserId user, PositionStore.PutResult.Stored stored, Duration cap) {
        PositionStore.Moved moved = stored.moved();
        PositionUpdate update = PositionUpdate.of(user, moved.version(), moved.after(), moved.holders(), clock.now());
        publisher.publish(update, moved.before(), cap);
        publisher.sendToOwnNodes(update, moved.holders());
        if (stored.history()) {
            history.keep(user, requireNonNull(moved.after()));
        }
    }
}
