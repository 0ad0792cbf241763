package dev.muster.core.loop;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * When to try failed work again. The wait starts at {@code first}, and doubles with each failure up to
 * {@code longest}. Every timed retry in the engine takes its waits from one of these.
 *
 * @param maxTries how many tries are made in all, the first included
 */
public record RetryPolicy(Duration first, Duration longest, int maxTries) {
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

    /** How long to wait after this many failures in a row, counted from 1. */
    public Duration waitAfter(int failures) {
        Duration wait = first;
        for (int doublings = 1; doublings < failures && wait.compareTo(longest) < 0; doublings++) {
            wait = wait.multipliedBy(2);
        }
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
