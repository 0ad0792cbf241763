package dev.muster.core.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The events that one receiver has yet to take. They go in order, a batch at a time, and a batch is sent again until it is
 * taken. Any thread may add one. Everything else happens on the node's main loop.
 */
final class EventQueue {
    private static final Logger LOG = LoggerFactory.getLogger(EventQueue.class);
    private static final Duration GATHERS_FOR = ofMillis(100);
    private static final RetryPolicy RETRY = RetryPolicy.doubling(ofMillis(250), ofSeconds(5));
    private static final int BATCH = 500;

    /** Express refuses a body of over 100 kB unless it is told otherwise, and a refused batch would be sent for ever. */
    private static final int BATCH_BYTES = 90_000;

    /** An event, and how many receivers have yet to take it. */
    static final class Pending {
        final AppEvent event;
        int receivers;

        Pending(AppEvent event, int receivers) {
            this.event = event;
            this.receivers = receivers;
        }
    }

    private record Sending(Pending pending, EventReceiver.Encoded encoded) {}

    /** Somebody who waits until this many events have been taken. */
    private record Waiter(long events, CompletableFuture<Void> taken) {}

    private final EventReceiver receiver;
    private final Predicate<AppEvent> isErased;
    private final Consumer<List<Pending>> onTaken;
    private final NodeId self;
    private final Loop loop;
    private final Telemetry telemetry;
    private final int capacity;

    // Guarded by this.
    private final Queue<Pending> waiting = new ArrayDeque<>();
    private long added;
    private long taken;
    private boolean running;

    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private boolean failing;

    EventQueue(
            EventReceiver receiver,
            Predicate<AppEvent> isErased,
            Consumer<List<Pending>> onTaken,
            NodeId self,
            Loop loop,
            Telemetry telemetry,
            int capacity) {
        this.receiver = receiver;
        this.isErased = isErased;
        this.onTaken = onTaken;
        this.self = self;
        this.loop = loop;
        this.telemetry = telemetry;
        this.capacity = capacity;
    }

    /** False if the queue is full. A resync and a crossing always have room, since their senders wait for the last to be taken. */
    boolean add(Pending pending) {
        boolean wasIdle;
        synchronized (this) {
            if (added - taken >= capacity
                    && pending.event.kind() != EventType.RESYNC
                    && pending.event.kind() != EventType.ZONE) {
                return false;
            }
            waiting.add(pending);
            added++;
            wasIdle = !running;
            running = true;
        }
        telemetry.move(Level.EVENTS_WAITING, 1);
        if (wasIdle) {
            loop.execute(() -> loop.schedule(GATHERS_FOR, this::sendNext));
        }
        return true;
    }

    /** Whether the receiver took the last batch, and has left room for more. */
    synchronized boolean isKeepingUp() {
        return !failing && added - taken <= capacity / 2;
    }

    /** Whether the half that repairs may use is full, but is about to have room. The rest is kept for what is happening now. */
    synchronized boolean isFullForNow() {
        return !failing && added - taken >= Math.max(1, capacity / 2);
    }

    /** Completes when the receiver has taken every event so far. */
    synchronized CompletableFuture<Void> flushed() {
        if (added == taken) {
            return Futures.done();
        }
        Waiter waiter = new Waiter(added, new CompletableFuture<>());
        waiters.add(waiter);
        return waiter.taken();
    }

    private void sendNext() {
        List<Sending> batch = new ArrayList<>();
        int bytes = 0;
        for (Pending next = poll(); next != null; next = batch.size() < BATCH && bytes < BATCH_BYTES ? poll() : null) {
            String json = Json.write(next.event);
            bytes += json.getBytes(UTF_8).length + 1;
            batch.add(new Sending(
                    next,
                    new EventReceiver.Encoded(
                            next.event.subject().map(UserId::value).orElse(null), json)));
        }
        attempt(batch, 1);
    }

    private synchronized @Nullable Pending poll() {
        return waiting.poll();
    }

    /** A user may be erased between two tries, so each leaves out those who have been. */
    private void attempt(List<Sending> batch, int attempt) {
        List<Sending> kept = batch.stream()
                .filter(each -> !isErased.test(each.pending().event))
                .toList();
        List<EventReceiver.Encoded> events = kept.stream().map(Sending::encoded).toList();
        loop.when(
                events.isEmpty()
                        ? Futures.done()
                        : Futures.attempt(() -> receiver.take(batchId(events.size()), events)),
                done -> {
                    telemetry.count(Count.EVENTS_SENT, events.size());
                    // The marks of the others stay, so that their erasure knows that a resync is owed.
                    onTaken.accept(kept.stream().map(Sending::pending).toList());
                    end(batch);
                },
                failure -> {
                    telemetry.count(Count.EVENT_FAILURES);
                    if (!failing) {
                        LOG.warn(
                                "{} does not take events, which wait until it does: {}",
                                receiver.name(),
                                Futures.message(failure));
                    }
                    failing = true;
                    loop.schedule(RETRY.jittered(attempt, loop.random()), () -> attempt(batch, attempt + 1));
                });
    }

    private synchronized String batchId(int events) {
        return "msg_" + Digests.key(self, receiver.name(), taken, events);
    }

    private void end(List<Sending> batch) {
        if (failing) {
            LOG.info("{} takes events again", receiver.name());
        }
        failing = false;
        telemetry.move(Level.EVENTS_WAITING, -batch.size());

        long takenNow;
        int left;
        synchronized (this) {
            taken += batch.size();
            takenNow = taken;
            left = waiting.size();
            running = left > 0;
        }
        while (!waiters.isEmpty() && waiters.element().events() <= takenNow) {
            waiters.remove().taken().complete(null);
        }
        if (left > 0) {
            loop.schedule(left >= BATCH / 2 ? Duration.ZERO : GATHERS_FOR, this::sendNext);
        }
    }
}
