package dev.muster.core.threads;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Records what the {@link Webhook} did about each notification, for as long as sessions are kept. With that history
 * off it does nothing.
 */
@LoopConfined
public final class NotificationLog {
    private static final int AT_ONCE = 64;
    private static final int CAPACITY = 50_000;

    private final NotificationStore store;
    private final Fences fences;
    private final Clock clock;
    private final Duration keptFor;
    private final RetryQueue writes;

    public NotificationLog(
            NotificationStore store, Fences fences, Clock clock, Duration keptFor, Loop loop, Telemetry telemetry) {
        this.store = store;
        this.fences = fences;
        this.clock = clock;
        this.keptFor = keptFor;
        writes = new RetryQueue(loop, telemetry, Level.BACKLOG, AT_ONCE, CAPACITY);
    }

    void record(List<Webhook.Notification> notifications, NotificationStore.Outcome outcome, int tries) {
        if (keptFor.isZero()) {
            return;
        }
        Instant now = clock.now();
        NotificationStore.Attempt attempt = new NotificationStore.Attempt(outcome, tries, now);
        notifications.forEach(about -> writes.add(() -> fences.guardLate(
                about.user(),
                now,
                () -> store.put(about.user(), about.thread(), about.seq(), attempt, now.plus(keptFor)))));
    }

    /** Completes when every outcome so far is stored. */
    CompletableFuture<Void> saved() {
        return writes.emptied();
    }
}
