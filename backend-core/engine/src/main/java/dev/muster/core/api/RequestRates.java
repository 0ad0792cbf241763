package dev.muster.core.api;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.TokenBucket;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Holds each user to {@code limits.request-rate}. It belongs to the API's thread. */
final class RequestRates {
    private static final int MOST_USERS = 200_000;

    private final int rate;
    private final int burst;
    private final Clock clock;
    private final Telemetry telemetry;
    /** The user who has been quiet for longest comes first. */
    private final Map<UserId, TokenBucket> buckets = new LinkedHashMap<>(16, 0.75f, true);

    RequestRates(RequestLimits limits, Clock clock, Telemetry telemetry) {
        this.clock = clock;
        this.telemetry = telemetry;
        rate = limits.rate();
        burst = limits.burst() == 0 ? rate : limits.burst();
    }

    /** Counts one request, or refuses it. */
    void take(UserId user) {
        if (rate == 0) {
            return;
        }
        long now = clock.nanos();
        forgetTheQuiet(now);
        TokenBucket bucket = buckets.computeIfAbsent(user, first -> new TokenBucket(rate, burst, now));
        if (!bucket.take(now)) {
            telemetry.count(Count.REQUESTS_RATE_LIMITED);
            throw new Refusal(
                    Refusal.Code.RATE_LIMITED,
                    "The limit is " + rate + " requests a second, in bursts of " + burst
                            + " (limits.request-rate, limits.request-burst).",
                    bucket.untilNext());
        }
    }

    private void forgetTheQuiet(long now) {
        for (Iterator<TokenBucket> quietest = buckets.values().iterator(); quietest.hasNext(); quietest.remove()) {
            if (!quietest.next().isFull(now)) {
                if (buckets.size() < MOST_USERS) {
                    return;
                }
                telemetry.count(Count.REQUEST_RATES_FORGOTTEN);
            }
        }
    }
}
