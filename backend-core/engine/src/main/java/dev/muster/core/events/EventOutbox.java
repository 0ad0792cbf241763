package dev.muster.core.events;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A node's events, from the features to the receivers: the entry to this package. A node has one, on its main loop.
 *
 * <p>The step that changes an account also marks it as unsent, and the mark is cleared when every receiver has taken that
 * revision. So the queues need not be durable. If this node dies, its reaper finds the marks by its roster. When a receiver
 * is slow, users must leave the roster all the same, and the node then holds a {@link Debt} for a sweep, which finds every
 * mark. Where marks themselves may be missing, the {@link ResyncMonitor} owes a resync. The {@link DebtPayer} pays both.
 */
public final class EventOutbox implements EventSink, EventDelivery, Transitions {
    /** How long a released lease waits for the receivers, before a debt takes its place. */
    private static final Duration PATIENCE = ofSeconds(1);

    private static final Duration LOOKS_FOR_ROOM_EVERY = ofMillis(50);

    /** On each shard. A whole batch at once would stand in a busy shard's queue ahead of what clients are waiting for. */
    private static final int CLEARS_AT_ONCE = 16;

    /** A mark past this stays until a sweep, which sends its event again. */
    private static final int MAX_UNCLEARED = 250_000;

    /** What it needs of the live store and of its node. {@code sweep} repairs every account, and fails unless it has. */
    public record Ports(
            List<EventReceiver> receivers, Marks marks, DebtStore debts, Supplier<CompletableFuture<Void>> sweep) {}

    private final Set<EventType> types;
    private final Marks marks;
    private final Membership membership;
    private final Loop loop;
    private final Telemetry telemetry;
    private final FailureCounter failures;
    private final List<EventQueue> queues;
    private final ShardQueues clearings;
    private final HeldDebt backlog;
    private final ResyncMonitor resyncs;
    private final DebtPayer payer;
    private final SingleFlight<Void> secure;
    private final SingleFlight<Void> pause;

    /** Whether some marked account is in no queue, so that only a sweep will find it. */
    private final AtomicBoolean deferred = new AtomicBoolean();

    private CompletableFuture<Void> cleared = Futures.done();
    private Loop.Timer timer = Loop.Timer.NONE;

    public EventOutbox(
            Ports ports, Fences fences, Membership membership, Loop loop, Telemetry telemetry, EventSettings settings) {
        this.membership = membership;
        this.loop = loop;
        this.telemetry = telemetry;
        types = settings.types();
        marks = ports.marks();
        failures = telemetry.failures(BackgroundWork.EVENT_UPKEEP);
        Predicate<AppEvent> isErased = event -> event.subject()
                .filter(user -> fences.isErasedSince(user, event.at()))
                .isPresent();
        queues = ports.receivers().stream()
                .map(receiver -> new EventQueue(
                        receiver, isErased, this::clearMarks, membership.self(), loop, telemetry, settings.queue()))
                .toList();
        clearings = new ShardQueues(
                membership.shards(),
                () -> new RetryQueue(loop, telemetry, Level.BACKLOG, CLEARS_AT_ONCE, MAX_UNCLEARED));
        backlog = new HeldDebt(ports.debts(), Debt.Kind.SWEEP, membership.self(), loop, telemetry);
        resyncs = new ResyncMonitor(ports.debts(), this::taken, membership, loop, telemetry);
        payer = new DebtPayer(ports.debts(), this::sendResync, ports.sweep(), membership, loop, telemetry);
        secure = new SingleFlight<>(loop, this::secureAll);
        pause = new SingleFlight<>(loop, () -> loop.after(LOOKS_FOR_ROOM_EVERY));
    }

    /** Call it on the loop, once the node has joined the fleet. */
    public void start() {
        if (types.contains(EventType.PRESENCE)) {
            resyncs.start(membership.firstMemberList());
            timer = loop.every(membership.period(), this::tick);
        }
    }

    /** Gives the receivers a moment to take what is waiting. What they do not take of presence is left to the other nodes. */
    public CompletableFuture<Void> stop() {
        timer.cancel();
        return secure.run();
    }

    /** Call it on the loop when a shard has lost writes, and with them perhaps marks or debts. */
    public void lostWrites(Shard shard) {
        if (types.contains(EventType.PRESENCE)) {
            resyncs.lostWrites();
            if (shard.holds(membership.shards().registrySlot())) {
                deferred.set(true);
                backlog.replace();
            }
        }
    }

    /** Call it on the loop when this node may have been taken for dead, so that the debts that it holds fell due. */
    public void suspectedDead() {
        backlog.replace();
        resyncs.suspectedDead();
    }

    @Override
    public void send(EventType type, Supplier<AppEvent> event) {
        if (types.contains(type)) {
            telemetry.count(Count.EVENTS_DROPPED, enqueue(event.get()));
        }
    }

    @Override
    public CompletableFuture<Void> deliver(List<AppEvent> events) {
        return loop.call(() -> {
            events.forEach(this::enqueue);
            return taken();
        });
    }

    @Override
    public void offer(AppEvent.Presence transition) {
        int refused = enqueue(transition);
        if (refused > 0) {
            telemetry.count(Count.EVENTS_DEFERRED, refused);
            deferred.set(true);
        }
    }

    @Override
    public CompletableFuture<Void> offerInTurn(AppEvent.Presence transition) {
        CompletableFuture<Void> offered = new CompletableFuture<>();
        loop.execute(() -> offerWhenRoom(transition, offered));
        return offered;
    }

    @Override
    public CompletableFuture<Void> secure(AppEvent.Presence transition) {
        return loop.call(secure::run);
    }

    private void offerWhenRoom(AppEvent.Presence transition, CompletableFuture<Void> offered) {
        if (queues.stream().anyMatch(EventQueue::isFullForNow)) {
            Futures.onSuccess(pause.run(), waited -> offerWhenRoom(transition, offered));
        } else {
            offer(transition);
            offered.complete(null);
        }
    }

    /** Returns how many receivers' queues were full. */
    private int enqueue(AppEvent event) {
        EventQueue.Pending pending = new EventQueue.Pending(event, queues.size());
        int refused = 0;
        for (EventQueue queue : queues) {
            refused += queue.add(pending) ? 0 : 1;
        }
        return refused;
    }

    private void clearMarks(List<EventQueue.Pending> taken) {
        List<CompletableFuture<Void>> steps = new ArrayList<>(taken.size() + 1);
        steps.add(cleared);
        for (EventQueue.Pending pending : taken) {
            if (--pending.receivers == 0 && pending.event instanceof AppEvent.Presence sent) {
                steps.add(failures.tolerate(
                        clearings.of(sent.user()).run(() -> marks.clear(sent.user(), sent.state(), sent.revision()))));
            }
        }
        cleared = Futures.every(steps);
    }

    /** Completes on the loop when the receivers have taken every event so far. */
    private CompletableFuture<Void> taken() {
        return Futures.each(queues, EventQueue::flushed).thenRun(() -> {});
    }

    private CompletableFuture<Void> takenAndCleared() {
        return taken().thenCompose(all -> loop.on(cleared));
    }

    private CompletableFuture<Void> secureAll() {
        if (backlog.isHeld()) {
            return backlog.hold();
        }
        CompletableFuture<Void> sent = takenAndCleared();
        return loop.doneOrAfter(sent, PATIENCE)
                .thenCompose(over -> (sent.isDone() && !deferred.get()) || !types.contains(EventType.PRESENCE)
                        ? Futures.done()
                        : backlog.hold());
    }

    private CompletableFuture<Void> sendResync() {
        enqueue(AppEvent.Resync.of(membership.self(), membership.clock().now()));
        return taken().thenRun(() -> telemetry.count(Count.RESYNCS));
    }

    private void tick() {
        boolean keepingUp = queues.stream().allMatch(EventQueue::isKeepingUp);
        if (deferred.get() && !backlog.isHeld()) {
            failures.watch(backlog.hold());
        }
        if (keepingUp) {
            backlog.releaseAfter(
                    () -> {
                        boolean due = deferred.getAndSet(false);
                        return takenAndCleared().thenApply(sent -> due);
                    },
                    failures);
        }
        resyncs.tick();
        payer.tick(keepingUp);
    }
}
