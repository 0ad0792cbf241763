package dev.muster.core.loop;

import java.time.Duration;

/** Allows events at a steady rate, and saves what is not used up to a burst. It starts full. */
public final class TokenBucket {
    private final int perSecond;
    private final int burst;
    private double tokens;
    private long countedNanos;

    public TokenBucket(int perSecond, int burst, long nowNanos) {
        this.perSecond = perSecond;
        this.burst = burst;
        tokens = burst;
        countedNanos = nowNanos;
    }

    public boolean take(long nowNanos) {
        tokens = tokensAt(nowNanos);
        countedNanos = nowNanos;
        if (tokens < 1) {
            return false;
        }
        tokens--;
        return true;
    }

    /** How long after a refused {@link #take} the next one can succeed. */
    public Duration untilNext() {
        return Duration.ofNanos((long) Math.ceil((1 - tokens) * 1e9 / perSecond));
    }

    private double tokensAt(long nowNanos) {
        return Math.min(burst, tokens + (nowNanos - countedNanos) * 1e-9 * perSecond);
    }
}
