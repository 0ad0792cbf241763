package dev.muster.core.fleet;

import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A node's latest removals from the live store. A failover can undo the last seconds of writes. What was added, the
 * node puts back from what it holds; what was removed it no longer holds, so it keeps those writes here to make again.
 */
@LoopConfined
public final class RecentRemovals {
    private static final long KEPT_FOR_NANOS = ofMinutes(1).toNanos();
    private static final int MOST_KEPT = 30_000;

    private record Write(long nanos, Runnable again) {}

    private final Clock clock;
    private final Deque<Write> writes = new ArrayDeque<>();

    RecentRemovals(Clock clock) {
        this.clock = clock;
    }

    /** Only a newer write pushes an older one out, so an outage, in which none succeeds, loses none. */
    public void remember(Runnable again) {
        long now = clock.nanos();
        writes.add(new Write(now, again));
        while (writes.size() > MOST_KEPT || now - writes.element().nanos() > KEPT_FOR_NANOS) {
            writes.remove();
        }
    }

    void repeatAll() {
        List<Write> all = List.copyOf(writes);
        writes.clear();
        all.forEach(write -> write.again().run());
    }
}
