package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's lease, from hello to release. It keeps what the lease should be; one write at a time brings the store
 * in line with that, so a heartbeat can never land after the release. One timer, moved only when it fires, both pings a
 * late device and detects silence. It belongs to the node's loop.
 */
public final class DeviceLease {
    /** How long a device has to answer after the node itself was frozen, when its heartbeats may be waiting unread. */
    private static final Duration AFTER_A_FREEZE = ofSeconds(1);

    private enum Phase {
        TAKING,
        OPEN,
        /** The socket has gone, and the lease is running out. */
        LINGERING,
        ENDED
    }

    private final NodeLeases node;
    private final LeaseStore.Claim claim;
    private final LeaseOwner owner;
    private final SingleFlight<Void> write;
    private final CompletableFuture<Void> gone = new CompletableFuture<>();
    private Phase phase = Phase.TAKING;
    private State state;
    private long heardMillis;
    private long endsNanos;
    /** Why the next write must take the lease rather than renew it; null if renewing will do. */
    private @Nullable Cause retake = Cause.CONNECTED;

    /** Whether the state has moved since the last write began. */
    private boolean moved;

    private Cause endsBy = Cause.EXPIRED;
    private Loop.Timer timer = Loop.Timer.NONE;

    DeviceLease(NodeLeases node, LeaseStore.Claim claim, State state, LeaseOwner owner) {
        this.node = node;
        this.claim = claim;
        this.state = state;
        this.owner = owner;
        write = new SingleFlight<>(node.loop(), this::write);
        hear();
    }

    public LeaseStore.Claim claim() {
        return claim;
    }

    public State state() {
        return state;
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, endsNanos - nanos()));
    }

    /** A heartbeat or a pong that changes nothing. */
    public void heartbeat() {
        if (phase == Phase.OPEN) {
            boolean urgent = endsNanos - nanos() < node.settings().lease().toNanos() / 10;
            hear();
            node.telemetry().count(Count.HEARTBEATS);
            if (urgent) {
                write.request();
            } else {
                node.batcher().run(this::renewUnlessChanging);
            }
        }
    }

    /** Moves the device between online and away. If the store is down this fails, and the change lands when it is back. */
    public CompletableFuture<Void> changeState(State wanted) {
        if (phase != Phase.OPEN || wanted == state) {
            return Futures.done();
        }
        state = wanted;
        moved = true;
        CompletableFuture<Void> turn = new CompletableFuture<>();
        node.batcher().run(() -> turn.complete(null));
        return turn.thenCompose(come -> write.run());
    }

    /** The device said goodbye. */
    public void closed() {
        if (phase == Phase.OPEN) {
            heardMillis = node.clock().now().toEpochMilli();
            release(Cause.CLOSED);
        }
    }

    /** The socket broke. The lease stays for the grace period, so that a quick reconnect goes unnoticed. */
    public void broken() {
        if (phase == Phase.OPEN) {
            node.telemetry().count(Cause.BROKEN);
            endsNanos =
                    nanos() + Math.min(left().toNanos(), node.settings().grace().toNanos());
            linger(Cause.GRACE_ENDED);
            write.request();
        }
    }

    /** Gives the device a whole lease in which to move to another node. The result says when the store has it. */
    public CompletableFuture<Void> drained() {
        if (phase != Phase.OPEN) {
            return Futures.done();
        }
        if (left().isZero()) { // It ran out while the node was frozen, and renewing it would bring an offline user
            // back.
            release(Cause.EXPIRED);
            return Futures.done();
        }
        endsNanos = nanos() + node.settings().lease().toNanos();
        retake = Cause.DRAINED;
        linger(Cause.EXPIRED);
        return write.run();
    }

    /** Completes when the lease is held; or with the connection ended, if a newer one holds it. */
    CompletableFuture<Void> take() {
        return write.run().whenComplete((taken, failure) -> {
            if (phase == Phase.TAKING && failure == null) {
                phase = Phase.OPEN;
                check(nanos());
            } else if (phase == Phase.TAKING) {
                abandon();
            }
        });
    }

    /** Puts the lease and its roster entry back after the store may have lost them. */
    CompletableFuture<Void> restore() {
        return node.writer().retry(() -> {
            retake = requireNonNullElse(retake, Cause.RESTORED);
            return write.run();
        });
    }

    /** Ends the lease now, and completes when last seen is saved. */
    CompletableFuture<Void> stop() {
        if (phase == Phase.OPEN) {
            heardMillis = node.clock().now().toEpochMilli();
        }
        release(Cause.NODE_STOPPED);
        return gone;
    }

    void replaced() {
        end(LeaseOwner.End.REPLACED);
    }

    void removed() {
        endsBy = Cause.REMOVED;
        end(LeaseOwner.End.REMOVED);
    }

    /**
     * A loser releases like any other connection. That does nothing to the winner's lease, and it settles the account if
     * the winner has gone again and this connection's lease had been restored in the meantime.
     */
    private void end(LeaseOwner.End why) {
        boolean connected = phase == Phase.TAKING || phase == Phase.OPEN;
        if (why == LeaseOwner.End.EXPIRED || why == LeaseOwner.End.REMOVED) {
            release(endsBy);
        } else if (phase != Phase.ENDED) {
            finish(() -> node.writer().release(claim, heardAt(), Cause.CLOSED, false));
        }
        if (connected) {
            owner.end(why);
        }
    }

    private void release(Cause cause) {
        if (phase != Phase.ENDED) {
            node.telemetry().count(cause);
            boolean wasHeld = phase != Phase.TAKING;
            finish(() -> node.writer().release(claim, heardAt(), cause, wasHeld));
        }
    }

    /** A take that failed may have been applied, or may yet be, so it is released now and again a lease later. */
    private void abandon() {
        Supplier<CompletableFuture<Void>> release = () -> node.writer().release(claim, heardAt(), Cause.EXPIRED, false);
        finish(() -> release.get()
                .thenCompose(once -> node.loop().after(node.settings().lease()))
                .thenCompose(waited -> release.get()));
    }

    private void finish(Supplier<CompletableFuture<Void>> release) {
        phase = Phase.ENDED;
        timer.cancel();
        node.ended(this, gone);
        Futures.when(
                write.run()
                        .thenCompose(lastWriteIsOver -> release.get())
                        .thenCompose(released -> node.writer().unlist(claim)),
                gone::complete,
                leftForASweep -> gone.complete(null));
    }

    private void linger(Cause cause) {
        phase = Phase.LINGERING;
        endsBy = cause;
        arm(left());
    }

    private CompletableFuture<Void> write() {
        if (phase == Phase.ENDED || (phase != Phase.TAKING && left().isZero())) {
            return Futures.done();
        }
        boolean inFull = retake != null;
        Cause cause = moved && retake != Cause.DRAINED ? Cause.CHANGED : retake;
        retake = null;
        moved = false;
        CompletableFuture<Void> written;
        if (cause != null) {
            written = inFull ? take(cause) : change();
        } else if (phase == Phase.LINGERING) {
            written = node.writer().shorten(claim, left(), heardAt()).thenRun(() -> {});
        } else {
            written = node.writer()
                    .renew(claim, state, left())
                    .thenCompose(own -> own || phase == Phase.ENDED ? Futures.done() : take(Cause.RESTORED));
        }
        return written.whenComplete((done, failure) -> {
            if (failure != null && phase != Phase.TAKING) {
                failed(cause);
            }
        });
    }

    /** The write may have been applied without its announcement, so it is made again in full, until it works. */
    private void failed(@Nullable Cause cause) {
        node.telemetry().count(Count.HEARTBEATS_FAILED);
        retake = requireNonNullElse(retake, requireNonNullElse(cause, Cause.RESTORED));
        node.owe(this);
    }

    private CompletableFuture<Void> change() {
        return node.writer().change(claim, state, left(), heardAt()).thenCompose(own -> {
            if (own) {
                node.telemetry().count(Cause.CHANGED);
            }
            return own || phase == Phase.ENDED ? Futures.done() : take(Cause.CHANGED);
        });
    }

    private CompletableFuture<Void> take(Cause cause) {
        return node.writer().take(claim, state, left(), heardAt(), cause).thenAccept(take -> {
            if (take instanceof LeaseStore.TakeResult.Held held) {
                node.telemetry().count(cause);
                node.telemetry().count(Count.FLAPS, held.flapped() ? 1 : 0);
            } else if (take instanceof LeaseStore.TakeResult.Fenced) {
                removed();
            } else {
                end(
                        take instanceof LeaseStore.TakeResult.Outranked
                                ? LeaseOwner.End.REPLACED
                                : LeaseOwner.End.CROWDED_OUT);
            }
        });
    }

    private void check(long dueNanos) {
        PresenceSettings settings = node.settings();
        Duration slack = settings.lease().minus(settings.lateAfter());
        Duration left = left();
        boolean froze = nanos() - dueNanos > slack.toNanos() / 2;
        if (phase == Phase.OPEN && left.compareTo(slack) > 0) {
            arm(left.minus(slack));
        } else if (phase == Phase.OPEN && (froze || !left.isZero())) {
            owner.ping();
            // Half of the slack, so that a device that answers is next pinged on time.
            arm(
                    left.isZero()
                            ? AFTER_A_FREEZE
                            : Collections.min(List.of(left, slack.dividedBy(2).plusMillis(1))));
        } else {
            end(LeaseOwner.End.EXPIRED);
        }
    }

    private void arm(Duration delay) {
        long due = nanos() + delay.toNanos();
        timer.cancel();
        timer = node.loop().schedule(delay, () -> check(due));
    }

    /** A change renews the lease too. */
    private void renewUnlessChanging() {
        if (!moved) {
            write.request();
        }
    }

    private void hear() {
        heardMillis = node.clock().now().toEpochMilli();
        endsNanos = nanos() + node.settings().lease().toNanos();
    }

    private Instant heardAt() {
        return Instant.ofEpochMilli(heardMillis);
    }

    private long nanos() {
        return node.clock().nanos();
    }
}
