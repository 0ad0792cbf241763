package dev.muster.core.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.model.StoreError;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * When to try failed work again. The wait starts at {@code first}, and doubles with each failure up to
 * {@code longest}. Every timed retry in the engine takes its waits from one of these.
 *
 * @param maxTries how many tries are made in all, the first included
 */
public record RetryPolicy(Duration first, Duration longest, int maxTries) {
    /** For a write that must land. The longest wait is well within the time for which a shard stays in doubt. */
    public static final RetryPolicy WRITES = doubling(ofMillis(125), ofSeconds(1));

    /** For a read that a client is waiting on, such as a watched user's state. It never gives up. */
    public static final RetryPolicy READS = every(ofSeconds(1));

    /** The same wait each time, with no limit on tries. */
    public static RetryPolicy every(Duration wait) {
        return doubling(wait, wait);
    }

    /** With no limit on tries. */
    public static RetryPolicy doubling(Duration first, Duration longest) {
        return new RetryPolicy(first, longest, Integer.MAX_VALUE);
    }

    public RetryPolicy atMost(int tries) {
        return new RetryPolicy(first, longest, tries);
    }

    /** Whether work that has failed this many times in a row gets another try. */
    public boolean allowsRetry(int failures) {
        return failures < maxTries;
    }

    /** Whether the same work may succeed later. */
    public static boolean mayPass(Throwable failure) {
        return !(Futures.cause(failure) instanceof StoreError);
    }

    /** Between half and all of {@link #waitAfter}, so that work that failed together is not retried together. */
    public Duration jittered(int failures, RandomGenerator random) {
        long nanos = waitAfter(failures).toNanos();
        return Duration.ofNanos(nanos - random.nextLong(nanos / 2));
    }

    /** How long to wait after this many failures in a row, counted from 1. */
    public Duration waitAfter(int failures) {
        Duration wait = first;
        for (int doublings = 1; doublings < failures && wait.compareTo(longest) < 0; doublings++) {
            wait = wait.multipliedBy(2);
        }
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
