package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Takes a device's position: stores it, passes it on, and advises when to send the next. It belongs to the node's loop. */
final class LocationUpdates {
    private static final int MOST_REMEMBERED = 1_000_000;

    private record Remembered(SpeedEstimate speedEstimate, long untilNanos) {}

    private final PositionStore positions;
    private final Duration interval;
    private final Clock clock;
    private final Loop loop;
    private final SharingService sharingService;
    private final PositionPublisher publisher;
    private final LocationHistory history;

    /** Least recently heard first. */
    private final Map<UserId, Remembered> movements = new LinkedHashMap<>();

    LocationUpdates(
            PositionStore positions,
            SharingService sharingService,
            PositionPublisher publisher,
            LocationHistory history,
            Duration interval,
            Clock clock,
            Loop loop) {
        this.positions = positions;
        this.interval = interval;
        this.clock = clock;
        this.loop = loop;
        this.sharingService = sharingService;
        this.publisher = publisher;
        this.history = history;
    }

    /** Answers on the loop with the advised wait. The position lives for twice that. */
    CompletableFuture<Duration> locate(UserId user, LocationRequest request) {
        Position position = request.position();
        Instant at = Timestamps.measured(request.timestamp(), clock.now());

        Remembered last = movements.get(user);
        SpeedEstimate speedEstimate = last == null
                ? SpeedEstimate.first(position, at)
                : last.speedEstimate().to(position, at, interval);
        Duration cap = publisher.capAt(position);
        Duration advice = Collections.max(List.of(speedEstimate.pace().advice(interval), cap));
        Supplier<CompletableFuture<PositionStore.PutResult>> put =
                () -> positions.put(user, position, at, advice.multipliedBy(2));
        return loop.on(put.get()
                        .thenCompose(first -> first == PositionStore.PutResult.Refused.NO_RULES
                                ? sharingService.restoreRules(user).thenCompose(restored -> put.get())
                                : completedFuture(first)))
                .thenApply(outcome -> {
                    if (outcome instanceof PositionStore.PutResult.Stored stored) {
                        remember(user, speedEstimate, advice);
                        passOn(user, stored, cap);
                    } else if (outcome == PositionStore.PutResult.Refused.OFFLINE) {
                        throw new Refusal(Refusal.Code.OFFLINE, "Only a user who is online or away has a position.");
                    } else if (outcome != PositionStore.PutResult.Refused.OLDER) {
                        throw new Refusal(Refusal.Code.NOT_SHARING, "Sharing is off. Turn it on first.");
                    }
                    return advice;
                });
    }

    void forgetTheSilent() {
        long now = clock.nanos();
        Iterator<Remembered> oldest = movements.values().iterator();
        while (oldest.hasNext() && (oldest.next().untilNanos() - now < 0 || movements.size() > MOST_REMEMBERED)) {
            oldest.remove();
        }
    }

    private void remember(UserId user, SpeedEstimate speedEstimate, Duration advice) {
        movements.remove(user);
        Duration longest = Collections.max(List.of(advice, SpeedEstimate.Pace.STILL.advice(interval)));
        movements.put(user, new Remembered(speedEstimate, clock.nanos() + 2 * longest.toNanos()));
    }

    private void passOn(UserId user, PositionStore.PutResult.Stored stored, Duration cap) {
        PositionStore.Moved moved = stored.moved();
        PositionUpdate update = PositionUpdate.of(user, moved.version(), moved.after(), moved.holders(), clock.now());
        publisher.publish(update, moved.before(), cap);
        publisher.sendToOwnNodes(update, moved.holders());
        if (stored.history()) {
            history.keep(user, requireNonNull(moved.after()));
        }
    }
}
