package dev.muster.core.sim;

import dev.muster.core.loop.Futures;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts simulated requests that failed, so that an outage gives one log line and not thousands. Thread-safe. */
final class FailureCount {
    private static final Logger LOG = LoggerFactory.getLogger(FailureCount.class);

    private final String what;
    private long count;
    private String lastMessage = "";

    /** {@code what} names the requests in the plural, such as "pings". */
    FailureCount(String what) {
        this.what = what;
    }

    synchronized void add(Throwable failure) {
        count++;
        lastMessage = Futures.message(failure);
    }

    /** Logs the failures since the last call, if there were any. */
    synchronized void log() {
        if (count > 0) {
            LOG.warn("{} simulated {} failed. The last failure: {}", count, what, lastMessage);
            count = 0;
        }
    }
}
