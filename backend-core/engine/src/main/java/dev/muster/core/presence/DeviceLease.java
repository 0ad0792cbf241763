package dev.muster.core.presence;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Cause;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.State;
import dev.muster.core.presence.LeaseState.Phase;
import dev.muster.core.presence.LeaseState.TimerAction;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's lease, from hello to release. Each event moves its {@link LeaseState}, and this class then brings
 * the store in line. Only one write is in flight at a time, so a heartbeat can never land after the release. A
 * heartbeat does not touch the timer: the timer finds the later end when it fires, and waits again.
 */
@LoopConfined
public final class DeviceLease {
    private final LeaseStore.Claim claim;
    private final @Nullable String client;
    private final LeaseOwner owner;
    private final LeaseWriter writer;
    private final PresenceSettings settings;
    private final Loop loop;
    private final Clock clock;
    private final Telemetry telemetry;
    private final Consumer<DeviceLease> onEnded;
    private final SingleFlight<Void> write;
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private LeaseState lease;
    private Loop.Timer timer = Loop.Timer.NONE;

    /** Whether the retry queue has a job for this lease. It never gets a second, however many writes fail. */
    private boolean retrying;

    /** The heartbeats that the next write will carry. If it fails they count as failed, and its retries add nothing. */
    private int unwrittenHeartbeats;

    DeviceLease(
            LeaseStore.Claim claim,
            @Nullable String client,
            State state,
            LeaseOwner owner,
            LeaseWriter writer,
            PresenceSettings settings,
            Loop loop,
            Clock clock,
            Telemetry telemetry,
            Consumer<DeviceLease> onEnded) {
        this.claim = claim;
        this.client = client;
        this.owner = owner;
        this.writer = writer;
        this.settings = settings;
        this.loop = loop;
        this.clock = clock;
        this.telemetry = telemetry;
        this.onEnded = onEnded;
        write = new SingleFlight<>(loop, this::write, telemetry.failures(BackgroundWork.LEASE_WRITE));
        lease = LeaseState.hello(state, clock, settings);
    }

    public LeaseStore.Claim claim() {
        return claim;
    }

    /** What the hello gave as its {@code client}, if anything. */
    public @Nullable String client() {
        return client;
    }

    /** The live store's clock, by which the lease runs. */
    public Clock clock() {
        return clock;
    }

    public State state() {
        return lease.state();
    }

    public Duration left() {
        return lease.left(clock);
    }

    /** Asks the device for a sign of life, if its socket is open. */
    public void ping() {
        owner.ping();
    }

    /** A heartbeat or a pong. The renewal joins the next batch of writes, unless the lease is about to run out. */
    public void heartbeat() {
        if (lease.isOpen()) {
            boolean urgent = left().toNanos() < settings.lease().toNanos() / 10;
            lease = lease.heartbeat(clock, settings);
            telemetry.count(Count.HEARTBEATS);
            unwrittenHeartbeats++;
            if (urgent) {
                write.request();
            } else {
                writer.inNextBatch(this::renewUnlessChanging);
            }
        }
    }

    /**
     * Moves the device between online and away. If the store is down this fails, and the change lands when it is back.
     */
    public CompletableFuture<Void> changeState(State wanted) {
        LeaseState before = lease;
        lease = lease.changedTo(wanted);
        if (lease.equals(before)) {
            return Futures.done();
        }
        return writer.nextBatch().thenCompose(due -> write.run());
    }

    /** The device closed its socket cleanly, so the lease is released at once. */
    public void closed() {
        if (lease.isOpen()) {
            endSession(SessionEnd.CLOSED);
            lease = lease.goodbye(clock);
            release(Cause.CLOSED);
        }
    }

    /** The socket broke. The lease stays for the grace period, so that a quick reconnect goes unnoticed. */
    public void broken() {
        if (lease.isOpen()) {
            endSession(SessionEnd.BROKEN);
            telemetry.count(Cause.BROKEN);
            countLost();
            lease = lease.socketBroke(clock, settings);
            setTimer(left());
            write.request();
        }
    }

    /** Gives the device a whole lease in which to move to another node. Completes when the store has that. */
    public CompletableFuture<Void> drained() {
        if (!lease.isOpen()) {
            return Futures.done();
        } else if (left().isZero()) {
            // It ran out while the node was frozen. Renewing it would bring an offline user back.
            endSession(SessionEnd.EXPIRED);
            release(Cause.EXPIRED);
            return Futures.done();
        }
        endSession(SessionEnd.DRAINED);
        lease = lease.drained(clock, settings);
        setTimer(left());
        return write.run();
    }

    /** Completes when the lease is held, or when the connection has been ended because it cannot be. */
    CompletableFuture<Void> take() {
        return write.run().whenComplete((taken, failure) -> {
            if (lease.phase() == Phase.TAKING && failure == null) {
                lease = lease.taken();
                onTimer(0);
            } else if (lease.phase() == Phase.TAKING) {
                abandon();
            }
        });
    }

    /** Puts the lease back after the store may have lost them. */
    CompletableFuture<Void> restore() {
        return writer.retry(claim.user(), () -> {
            lease = lease.markedForRetake();
            return write.run();
        });
    }

    /** Ends the lease because the node is stopping. Completes when last seen is saved. */
    CompletableFuture<Void> stop() {
        endSession(SessionEnd.NODE_STOPPED);
        lease = lease.goodbye(clock);
        release(Cause.NODE_STOPPED);
        return released;
    }

    /** Completes when the lease has ended and the store knows it. It never fails. */
    CompletableFuture<Void> released() {
        return released;
    }

    void replaced() {
        end(LeaseOwner.End.REPLACED);
    }

    void checkToken() {
        owner.checkToken();
    }

    void removed() {
        end(LeaseOwner.End.REMOVED);
    }

    /**
     * Ends the lease for a reason other than the client's close. A replaced connection releases too, in case recovery
     * wrote its lease back after the newer connection had gone. A release never removes a newer connection's lease.
     */
    private void end(LeaseOwner.End why) {
        boolean connected = lease.phase() == Phase.TAKING || lease.isOpen();
        endSession(
                switch (why) {
                    case EXPIRED -> SessionEnd.EXPIRED;
                    case REPLACED -> SessionEnd.REPLACED;
                    default -> SessionEnd.REMOVED;
                });
        if (why == LeaseOwner.End.EXPIRED) {
            release(lease.expiresAs());
        } else if (why == LeaseOwner.End.REMOVED) {
            release(Cause.REMOVED);
        } else if (lease.phase() != Phase.ENDED) {
            finish(() -> writer.release(claim, lease.heardAt(), Cause.CLOSED, false));
            owner.leaseEnded(why == LeaseOwner.End.REPLACED);
        }
        if (connected) {
            owner.end(why);
        }
    }

    /** A session ends with its socket, which may be a grace period before its lease does. */
    private void endSession(SessionEnd cause) {
        if (lease.isOpen()) {
            writer.saveSession(claim, cause == SessionEnd.EXPIRED ? lease.heardAt() : clock.now(), cause);
        }
    }

    private void release(Cause cause) {
        if (lease.phase() != Phase.ENDED) {
            telemetry.count(cause);
            if (cause == Cause.EXPIRED) {
                countLost();
            }
            boolean wasHeld = lease.phase() != Phase.TAKING;
            finish(() -> writer.release(claim, lease.heardAt(), cause, wasHeld));
            owner.leaseEnded(false);
        }
    }

    private void countLost() {
        telemetry.clients().of(client).lostConnection();
        telemetry.users().hurt(Harm.CONNECTION_LOST, claim.user());
    }

    private void countFlap() {
        telemetry.count(Count.FLAPS);
        telemetry.clients().of(client).flapped();
        telemetry.users().count(Ranking.FLAPS, claim.user());
        telemetry.users().hurt(Harm.FLAPPED, claim.user());
    }

    /**
     * A take that failed may have been applied, or may yet be, so it is released, and again a lease later. If the user
     * was already there, it may have replaced the lease that kept them online while the device moved. The first release
     * then waits for the end of the lease, so that the device can try again unnoticed.
     */
    private void abandon() {
        Supplier<CompletableFuture<Void>> release = () -> writer.release(claim, lease.heardAt(), Cause.EXPIRED, false);
        finish(() -> writer.isPresentSince(claim.user(), lease.heardAt())
                .thenCompose(present -> present ? loop.after(left()) : Futures.done())
                .thenCompose(due -> release.get())
                .thenCompose(once -> loop.after(settings.lease()))
                .thenCompose(waited -> release.get()));
    }

    private void finish(Supplier<CompletableFuture<Void>> release) {
        lease = lease.ended();
        timer.cancel();
        onEnded.accept(this);
        CompletableFuture<Void> gone = write.run().thenCompose(lastWriteIsOver -> release.get());
        Futures.onSuccess(telemetry.failures(BackgroundWork.LEASE_RELEASE).tolerate(gone), released::complete);
    }

    private CompletableFuture<Void> write() {
        LeaseState.Write write = lease.nextWrite(clock);
        if (write == LeaseState.Write.NONE) {
            return Futures.done();
        }
        Cause cause = lease.nextCause();
        lease = lease.writeBegun();
        int heartbeats = unwrittenHeartbeats;
        unwrittenHeartbeats = 0;
        CompletableFuture<Void> written = switch (write) {
            case TAKE -> writeTake(requireNonNull(cause));
            case CHANGE -> writeChange();
            case SHORTEN -> writer.shorten(claim, left(), lease.heardAt()).thenRun(() -> {});
            default -> writeRenewal();
        };
        return written.whenComplete((done, failure) -> {
            if (failure != null && lease.phase() != Phase.TAKING) {
                telemetry.count(Count.HEARTBEATS_FAILED, heartbeats);
                telemetry.users().hurt(Harm.HEARTBEAT_FAILED, claim.user());
                retryAfterFailure(write, cause, failure);
            }
        });
    }

    /** A renewal changes no account, so one that failed is only made again. */
    private void retryAfterFailure(LeaseState.Write failed, @Nullable Cause cause, Throwable failure) {
        lease = failed == LeaseState.Write.RENEW ? lease : lease.writeFailed(cause);
        if (!retrying && RetryPolicy.mayPass(failure)) {
            retrying = true;
            loop.execute(() -> Futures.when(
                    writer.retry(claim.user(), this::writeAgain),
                    written -> {},
                    telemetry.failures(BackgroundWork.QUEUED_JOB).andThen(givenUp -> retrying = false)));
        }
    }

    /** A write that fails after this one has succeeded, and before the queue has said so, must get a job of its own. */
    private CompletableFuture<Void> writeAgain() {
        return write.run().thenRun(() -> retrying = false);
    }

    /**
     * A renewal does not check whose lease it is. One that is late could cut a newer connection's lease to less than the
     * time until its next heartbeat, so it is written as a change, which does check, and notes the last heartbeat too.
     */
    private CompletableFuture<Void> writeRenewal() {
        CompletableFuture<Boolean> renewed = lease.isRunningOut(clock, settings)
                ? writer.change(claim, state(), left(), lease.heardAt())
                : writer.renew(claim, state(), left());
        return renewed.thenCompose(held -> takeUnless(held, Cause.RESTORED));
    }

    private CompletableFuture<Void> writeChange() {
        return writer.change(claim, state(), left(), lease.heardAt()).thenCompose(held -> {
            if (held) {
                telemetry.count(Cause.CHANGED);
            }
            return takeUnless(held, Cause.CHANGED);
        });
    }

    /** A renewal or a change creates nothing, so a lease that the store no longer has must be taken anew. */
    private CompletableFuture<Void> takeUnless(boolean held, Cause cause) {
        return held || lease.phase() == Phase.ENDED
                ? Futures.done()
                : writeTake(cause)
                        .whenComplete((taken, failure) -> lease = failure == null ? lease : lease.writeFailed(cause));
    }

    private CompletableFuture<Void> writeTake(Cause cause) {
        return writer.take(claim, state(), left(), lease.heardAt(), cause).thenAccept(result -> {
            if (result instanceof LeaseStore.TakeResult.Held held) {
                telemetry.count(cause);
                if (held.flapped()) {
                    countFlap();
                }
            } else if (result instanceof LeaseStore.TakeResult.Fenced) {
                removed();
            } else {
                end(
                        result instanceof LeaseStore.TakeResult.Outranked
                                ? LeaseOwner.End.REPLACED
                                : LeaseOwner.End.CROWDED_OUT);
            }
        });
    }

    /** A pending change of state renews the lease too. */
    private void renewUnlessChanging() {
        if (!lease.stateChanged()) {
            write.request();
        }
    }

    private void onTimer(long lateNanos) {
        TimerAction action = lease.onTimer(lateNanos, clock, settings);
        if (action instanceof TimerAction.Wait wait) {
            setTimer(wait.time());
        } else if (action instanceof TimerAction.PingAndWait ping) {
            owner.ping();
            setTimer(ping.time());
            loop.schedule(settings.pongWait(), this::noteSilence);
        } else {
            end(LeaseOwner.End.EXPIRED);
        }
    }

    /**
     * Only this node knows when a silent device was last heard. It tells the store before the lease runs out, because
     * whoever settles the account first fixes last seen, and that may be a sweep or another device's release.
     */
    private void noteSilence() {
        if (lease.isOpen() && lease.isRunningOut(clock, settings)) {
            write.request();
        }
    }

    private void setTimer(Duration delay) {
        long due = clock.nanos() + delay.toNanos();
        timer.cancel();
        timer = loop.schedule(delay, () -> onTimer(clock.nanos() - due));
    }
}
