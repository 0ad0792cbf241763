package dev.muster.core.threads;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the app's backend about messages for offline members, in batches. A batch that fails is sent again with the
 * same id, after a longer wait each time, while the rest wait in a bounded queue. No client waits for it. A node has one, on its main loop.
 */
@LoopConfined
public final class Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final int BATCH = 500;
    private static final Duration LAST_NOTIFICATIONS_WITHIN = ofSeconds(2);
    private static final Duration GATHERS_FOR = ofMillis(100);
    private static final RetryPolicy RETRY =
            RetryPolicy.doubling(ofSeconds(1), ofMinutes(1)).atMost(10);

    /** Where the batches go. */
    public interface Receiver {
        /** Fails unless the receiver has taken it, and within a bounded time. */
        CompletableFuture<Void> post(String id, String body);
    }

    @SchemaName("Notification")
    record Notification(UserId user, ThreadId thread, long seq, UserId from) {}

    /** What is posted. */
    @SchemaName("NotificationBatch")
    public record Batch(List<Notification> notifications) {}

    private final Receiver receiver;
    private final NotificationLog log;
    private final NodeId self;
    private final Loop loop;
    private final Telemetry telemetry;
    private final int capacity;
    private final Queue<Notification> waiting = new ArrayDeque<>();
    private CompletableFuture<Void> emptied = Futures.done();
    private long batches;

    public Webhook(Receiver receiver, NotificationLog log, NodeId self, Loop loop, Telemetry telemetry, int capacity) {
        this.receiver = receiver;
        this.log = log;
        this.self = self;
        this.loop = loop;
        this.telemetry = telemetry;
        this.capacity = capacity;
    }

    /** It may be called from any thread. */
    void notifyOffline(UserId user, Message message) {
        loop.execute(() -> enqueue(user, message));
    }

    /** A sender is not told of their own message. */
    private void enqueue(UserId user, Message message) {
        UserId from = requireNonNull(message.from());
        Notification notification = new Notification(user, message.thread(), message.seq(), from);
        if (user.equals(from)) {
            return;
        } else if (waiting.size() >= capacity) {
            telemetry.count(Count.NOTIFICATIONS_DROPPED);
            log.record(List.of(notification), NotificationStore.Outcome.DROPPED, 0);
            return;
        }
        waiting.add(notification);
        telemetry.move(Level.NOTIFICATIONS_WAITING, 1);
        if (emptied.isDone()) {
            emptied = new CompletableFuture<>();
            loop.schedule(GATHERS_FOR, this::next);
        }
    }

    /** Gives the receiver a moment to take the waiting notifications, which are lost when the node stops. */
    public CompletableFuture<Void> stop() {
        return emptied.thenCompose(posted -> log.saved())
                .acceptEither(loop.after(LAST_NOTIFICATIONS_WITHIN), either -> {});
    }

    private void next() {
        if (waiting.isEmpty()) {
            emptied.complete(null);
        } else {
            List<Notification> some = Stream.generate(waiting::remove)
                    .limit(Math.min(BATCH, waiting.size()))
                    .toList();
            attempt("msg_" + Digests.key(self, ++batches), new Batch(some), 1);
        }
    }

    private void attempt(String id, Batch batch, int attempt) {
        loop.when(
                Futures.attempt(() -> receiver.post(id, Json.write(batch))),
                taken -> {
                    log.record(batch.notifications(), NotificationStore.Outcome.TAKEN, attempt);
                    end(batch, Count.NOTIFICATIONS_SENT);
                },
                failure -> {
                    telemetry.count(Count.WEBHOOK_FAILURES);
                    if (RETRY.allowsRetry(attempt)) {
                        if (attempt == 1) {
                            log.record(batch.notifications(), NotificationStore.Outcome.RETRYING, attempt);
                        }
                        loop.schedule(RETRY.waitAfter(attempt), () -> attempt(id, batch, attempt + 1));
                    } else {
                        LOG.warn(
                                "The webhook failed {} times, so {} notifications are dropped: {}",
                                attempt,
                                batch.notifications().size(),
                                Futures.message(failure));
                        log.record(batch.notifications(), NotificationStore.Outcome.FAILED, attempt);
                        end(batch, Count.NOTIFICATIONS_DROPPED);
                    }
                });
    }

    private void end(Batch batch, Count outcome) {
        telemetry.count(outcome, batch.notifications().size());
        telemetry.move(Level.NOTIFICATIONS_WAITING, -batch.notifications().size());
        next();
    }
}
