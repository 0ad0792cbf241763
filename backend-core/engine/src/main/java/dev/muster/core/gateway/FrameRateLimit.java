package dev.muster.core.gateway;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.TokenBucket;
import dev.muster.core.model.Refusal;

/** How fast one connection may send frames. */
@LoopConfined
final class FrameRateLimit {
    private final GatewayLimits limits;
    private final TokenBucket frames;

    FrameRateLimit(GatewayLimits limits, long nowNanos) {
        this.limits = limits;
        frames = new TokenBucket(limits.framesPerSecond(), limits.frameBurst(), nowNanos);
    }

    boolean take(long nowNanos) {
        return frames.take(nowNanos);
    }

    Refusal refusal() {
        return new Refusal(
                Refusal.Code.RATE_LIMITED,
                "The limit is " + limits.framesPerSecond() + " frames a second, in bursts of " + limits.frameBurst()
                        + " (limits.frame-rate, limits.frame-burst).");
    }
}
