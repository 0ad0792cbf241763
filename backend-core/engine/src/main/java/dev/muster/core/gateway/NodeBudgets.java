package dev.muster.core.gateway;

import java.util.concurrent.atomic.AtomicLong;

/** The bounds that hold over all of a node's connections, whichever worker has them. Thread-safe. */
public final class NodeBudgets {
    /** Of the frames that are waiting for an answer. */
    private static final long MAX_WAITING_CHARS = 16L * 1024 * 1024;

    private final AtomicLong waitingChars = new AtomicLong();
    private final AtomicLong connections = new AtomicLong();

    /** False if there is no room. */
    boolean reserveChars(int more) {
        return reserve(waitingChars, more, MAX_WAITING_CHARS);
    }

    void releaseChars(int fewer) {
        waitingChars.addAndGet(-fewer);
    }

    boolean reserveConnection(int limit) {
        return reserve(connections, 1, limit);
    }

    void releaseConnection() {
        connections.decrementAndGet();
    }

    private static boolean reserve(AtomicLong used, int more, long limit) {
        return used.getAndUpdate(now -> now + more <= limit ? now + more : now) + more <= limit;
    }
}
