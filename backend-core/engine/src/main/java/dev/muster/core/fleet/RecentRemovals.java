package dev.muster.core.fleet;

import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A node's recent removals from the live store. A failover can undo the last seconds of writes. The node can redo an
 * addition from the state that it holds, but it holds nothing for what it removed, so it keeps those writes here to
 * repeat.
 */
@LoopConfined
public final class RecentRemovals {
    private static final long KEPT_FOR_NANOS = ofMinutes(1).toNanos();
    private static final int MAX_KEPT = 30_000;

    private record Write(long nanos, Runnable again) {}

    private final Clock clock;
    private final Deque<Write> writes = new ArrayDeque<>();

    RecentRemovals(Clock clock) {
        this.clock = clock;
    }

    /**
     * Old entries are dropped only when a new one is added. No write succeeds during an outage, so none is dropped
     * then.
     */
    public void remember(Runnable again) {
        long now = clock.nanos();
        writes.add(new Write(now, again));
        while (writes.size() > MAX_KEPT || now - writes.element().nanos() > KEPT_FOR_NANOS) {
            writes.remove();
        }
    }

    void repeatAll() {
        List<Write> all = List.copyOf(writes);
        writes.clear();
        all.forEach(write -> write.again().run());
    }
}
