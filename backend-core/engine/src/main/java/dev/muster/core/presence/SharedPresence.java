package dev.muster.core.presence;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;

/** What the workers of one node share of presence. Thread-safe. */
public final class SharedPresence {
    final ConcurrentMap<UserId, WatchRegistrations.Registration> registrations = new ConcurrentHashMap<>();
    final ChangeBatches changes = new ChangeBatches();

    private final AtomicLong lastConnection = new AtomicLong();

    /** A connection's id is the time of its hello, made unique within the node. */
    long nextConnection(Instant now) {
        return lastConnection.accumulateAndGet(Clock.micros(now), (last, micros) -> Math.max(last + 1, micros));
    }
}
