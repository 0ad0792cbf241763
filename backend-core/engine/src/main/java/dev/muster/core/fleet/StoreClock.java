package dev.muster.core.fleet;

import dev.muster.core.loop.Clock;
import java.time.Instant;

/**
 * The live store's time of day, as a node estimates it from its beats. Connection ids and last seen are compared across
 * nodes, so they are stamped by the one clock that all nodes share.
 */
public final class StoreClock implements Clock {
    private final Clock local;
    private volatile Instant origin;

    public StoreClock(Clock local) {
        this.local = local;
        origin = local.now().minusNanos(local.nanos());
    }

    @Override
    public Instant now() {
        return origin.plusNanos(local.nanos());
    }

    @Override
    public long nanos() {
        return local.nanos();
    }

    /**
     * The store read its clock at some moment between the request and the answer. The estimate moves only as far as is
     * needed to agree with that.
     */
    public void observe(Instant storeTime, long askedNanos, long answeredNanos) {
        Instant earliest = storeTime.minusNanos(answeredNanos);
        Instant latest = storeTime.minusNanos(askedNanos);
        origin = origin.isBefore(earliest) ? earliest : origin.isAfter(latest) ? latest : origin;
    }
}
