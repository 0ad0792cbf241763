package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one connection's lease should be, as a value. Each event is a method that returns the next state, and an event
 * that does not apply in the current phase returns the same state. {@link DeviceLease} does the writes and runs the
 * timer that {@link #nextWrite} and {@link #onTimer} ask for.
 *
 * <pre>
 * TAKING --taken--> OPEN --socketBroke, drained--> LINGERING
 *    |                |                                |
 *    +----------------+-------------ended--------------+--> ENDED
 * </pre>
 *
 * @param state online or away
 * @param heardMillis the time of the device's last sign of life, which becomes its last seen
 * @param endsNanos when the lease runs out
 * @param retake why the next write must take the lease anew; null if the store is believed to have it
 * @param stateChanged whether {@code state} has changed since the last write began
 * @param expiresAs the cause to record if the lease runs out
 */
record LeaseState(
        Phase phase,
        State state,
        long heardMillis,
        long endsNanos,
        @Nullable Cause retake,
        boolean stateChanged,
        Cause expiresAs) {
    /** How long a device has to answer after the node itself was frozen, when its heartbeats may be waiting unread. */
    private static final Duration AFTER_A_FREEZE = ofSeconds(1);

    enum Phase {
        /** The device has said hello, and the store has not yet confirmed the lease. */
        TAKING,
        OPEN,
        /** The socket has gone. The lease is left to run out, so that the device can reconnect unnoticed. */
        LINGERING,
        ENDED
    }

    /** The write that brings the store in line with a state. */
    enum Write {
        NONE,
        TAKE,
        CHANGE,
        RENEW,
        SHORTEN
    }

    /** What to do when the lease's timer fires. */
    sealed interface TimerAction {
        record Wait(Duration time) implements TimerAction {}

        record PingAndWait(Duration time) implements TimerAction {}

        record Expire() implements TimerAction {}
    }

    static LeaseState hello(State state, Clock clock, PresenceSettings settings) {
        return new LeaseState(
                Phase.TAKING,
                state,
                millis(clock),
                endAfter(settings.lease(), clock),
                Cause.CONNECTED,
                false,
                Cause.EXPIRED);
    }

    LeaseState taken() {
        return phase == Phase.TAKING ? in(Phase.OPEN, endsNanos, expiresAs) : this;
    }

    LeaseState heartbeat(Clock clock, PresenceSettings settings) {
        return isOpen() ? heard(millis(clock), endAfter(settings.lease(), clock)) : this;
    }

    LeaseState changedTo(State wanted) {
        return isOpen() && wanted != state
                ? new LeaseState(phase, wanted, heardMillis, endsNanos, retake, true, expiresAs)
                : this;
    }

    /** The device closed its socket cleanly, or its node is stopping, so it was there until now. */
    LeaseState goodbye(Clock clock) {
        return isOpen() ? heard(millis(clock), endsNanos) : this;
    }

    /** Cuts the lease down to the grace period. */
    LeaseState socketBroke(Clock clock, PresenceSettings settings) {
        Duration grace = Collections.min(List.of(left(clock), settings.grace()));
        return isOpen() ? in(Phase.LINGERING, endAfter(grace, clock), Cause.GRACE_ENDED) : this;
    }

    /** Gives the device a whole lease in which to move to another node. */
    LeaseState drained(Clock clock, PresenceSettings settings) {
        return isOpen()
                ? in(Phase.LINGERING, endAfter(settings.lease(), clock), Cause.EXPIRED)
                        .withPendingWrite(Cause.DRAINED, stateChanged)
                : this;
    }

    /** The store has failed over or lost data, so the lease may be gone from it. */
    LeaseState markedForRetake() {
        return writeFailed(null);
    }

    LeaseState writeBegun() {
        return retake == null && !stateChanged ? this : withPendingWrite(null, false);
    }

    /**
     * A write that failed may still have been applied, with nobody told of it, so the next one takes the lease anew.
     */
    LeaseState writeFailed(@Nullable Cause cause) {
        return withPendingWrite(requireNonNullElse(retake, requireNonNullElse(cause, Cause.RESTORED)), stateChanged);
    }

    LeaseState ended() {
        return in(Phase.ENDED, endsNanos, expiresAs);
    }

    boolean isOpen() {
        return phase == Phase.OPEN;
    }

    Duration left(Clock clock) {
        return Duration.ofNanos(Math.max(0, endsNanos - clock.nanos()));
    }

    /** Whether a ping is due by now, or less is left than a device on time may take until its next heartbeat. */
    boolean isRunningOut(Clock clock, PresenceSettings settings) {
        long lateAfter = settings.lateAfter().toNanos();
        return endsNanos - clock.nanos() < Math.max(lateAfter, settings.lease().toNanos() - lateAfter);
    }

    Instant heardAt() {
        return Instant.ofEpochMilli(heardMillis);
    }

    /** A lease that has run out is never written again: that would bring an offline user back. */
    Write nextWrite(Clock clock) {
        if (phase == Phase.ENDED || (phase != Phase.TAKING && left(clock).isZero())) {
            return Write.NONE;
        } else if (retake != null) {
            return Write.TAKE;
        } else if (stateChanged) {
            return Write.CHANGE;
        }
        return phase == Phase.LINGERING ? Write.SHORTEN : Write.RENEW;
    }

    /** The cause that the next write records in the account; null for a write that records none. */
    @Nullable
    Cause nextCause() {
        return stateChanged && retake != Cause.DRAINED ? Cause.CHANGED : retake;
    }

    /**
     * A device whose heartbeat is late is pinged, and one that stays silent for its whole lease expires.
     *
     * @param lateNanos how late the timer fired. A long delay means that the node was frozen, which is not the device's
     *     fault
     */
    TimerAction onTimer(long lateNanos, Clock clock, PresenceSettings settings) {
        Duration slack = settings.lease().minus(settings.lateAfter());
        Duration left = left(clock);
        boolean nodeWasFrozen = lateNanos > slack.toNanos() / 2;
        if (!isOpen() || (left.isZero() && !nodeWasFrozen)) {
            return new TimerAction.Expire();
        } else if (left.compareTo(slack) > 0) {
            return new TimerAction.Wait(left.minus(slack));
        }
        // Waiting half of the slack means that a device that answers is next pinged on time.
        return new TimerAction.PingAndWait(
                left.isZero()
                        ? AFTER_A_FREEZE
                        : Collections.min(List.of(left, slack.dividedBy(2).plusMillis(1))));
    }

    private LeaseState in(Phase next, long ends, Cause expiry) {
        return new LeaseState(next, state, heardMillis, ends, retake, stateChanged, expiry);
    }

    private LeaseState heard(long millis, long ends) {
        return new LeaseState(phase, state, millis, ends, retake, stateChanged, expiresAs);
    }

    private LeaseState withPendingWrite(@Nullable Cause take, boolean change) {
        return new LeaseState(phase, state, heardMillis, endsNanos, take, change, expiresAs);
    }

    private static long millis(Clock clock) {
        return clock.millis();
    }

    private static long endAfter(Duration time, Clock clock) {
        return clock.nanos() + time.toNanos();
    }
}
