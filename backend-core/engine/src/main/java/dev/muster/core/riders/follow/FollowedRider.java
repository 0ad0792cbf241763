package dev.muster.core.riders.follow;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.Ping;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One rider whom some of a loop's connections follow. It listens to the rider's pings, and reads the latest after any time in which
 * it may have missed one. It reads before it reports a lapse too, so a lost message never shows a rider as offline.
 */
@LoopConfined
final class FollowedRider {
    private static final Duration RETRY_AFTER = ofSeconds(2);

    private final UserId rider;
    private final Following.Context context;
    private final Set<Runnable> listeners = new LinkedHashSet<>(2);
    private final SingleFlight<Void> read;
    private final CompletableFuture<Void> subscribed;
    private Loop.Timer nextRead = Loop.Timer.NONE;
    private @Nullable Ping latest;
    private @Nullable RiderUpdate update;

    FollowedRider(UserId rider, Following.Context context) {
        this.rider = rider;
        this.context = context;
        read = new SingleFlight<>(context.loop(), this::readLatest, context.failures());
        // If it fails, the bus goes on trying, and reports a gap when it is through.
        subscribed =
                context.failures().tolerate(context.bus().subscribe(Ping.topicOf(rider), this::heard, read::request));
    }

    /** Null until the rider has been read. */
    @Nullable
    RiderUpdate update() {
        return latest != null && context.people().fences().isErasedSince(rider, latest.at())
                ? RiderUpdate.hidden(rider)
                : update;
    }

    /** Completes on the loop, once the rider is known. */
    CompletableFuture<Void> add(Runnable listener) {
        listeners.add(listener);
        return update != null ? Futures.done() : context.loop().on(subscribed).thenCompose(listening -> read.run());
    }

    /** True if that was the last, and this has stopped. */
    boolean remove(Runnable listener) {
        listeners.remove(listener);
        if (listeners.isEmpty()) {
            nextRead.cancel();
            context.bus().unsubscribe(Ping.topicOf(rider));
        }
        return listeners.isEmpty();
    }

    CompletableFuture<Void> reread() {
        return context.failures().tolerate(read.run());
    }

    void tellListeners() {
        List.copyOf(listeners).forEach(Runnable::run);
    }

    private void heard(Ping ping) {
        if (latest == null || ping.at().isAfter(latest.at())) {
            latest = ping;
            changed();
        }
    }

    /** What is read replaces what was known before the read, even if it is older: Redis may have lost that. */
    private CompletableFuture<Void> readLatest() {
        Ping before = latest;
        return context.loop()
                .on(context.lanes().latest(rider, context.store()))
                .whenComplete((found, failure) -> {
                    if (failure != null) {
                        readAfter(RETRY_AFTER);
                    }
                })
                .thenAccept(found -> {
                    if (Objects.equals(latest, before)
                            || found.filter(ping -> ping.at()
                                            .isAfter(requireNonNull(latest).at()))
                                    .isPresent()) {
                        latest = found.orElse(null);
                    }
                    changed();
                });
    }

    private void changed() {
        Instant now = context.clock().now();
        update = latest == null ? RiderUpdate.hidden(rider) : RiderUpdate.of(latest, now);
        nextRead.cancel();
        if (latest != null && latest.isOnlineAt(now)) {
            readAfter(Duration.between(now, latest.onlineUntil()).plusMillis(1));
        }
        tellListeners();
    }

    private void readAfter(Duration time) {
        nextRead.cancel();
        if (!listeners.isEmpty()) {
            nextRead = context.loop().schedule(time, read::request);
        }
    }
}
