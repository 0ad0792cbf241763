package dev.muster.core.gateway;

import dev.muster.core.model.Refusal;

/** A token bucket: frames are allowed at a steady rate, and what is not used is saved up to a burst. */
final class Allowance {
    private final GatewayLimits limits;
    private double frames;
    private long countedNanos;

    Allowance(GatewayLimits limits, long nowNanos) {
        this.limits = limits;
        frames = limits.frameBurst();
        countedNanos = nowNanos;
    }

    boolean take(long nowNanos) {
        frames = Math.min(limits.frameBurst(), frames + (nowNanos - countedNanos) * 1e-9 * limits.framesPerSecond());
        countedNanos = nowNanos;
        if (frames < 1) {
            return false;
        }
        frames--;
        return true;
    }

    Refusal refusal() {
        return new Refusal(
                Refusal.Code.RATE_LIMITED,
                "The limit is " + limits.framesPerSecond() + " frames a second, in bursts of " + limits.frameBurst()
                        + " (limits.frame-rate, limits.frame-burst).");
    }
}
