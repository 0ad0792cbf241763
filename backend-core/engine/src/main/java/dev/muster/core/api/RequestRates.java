package dev.muster.core.api;

import static java.time.Duration.ofSeconds;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.TokenBucket;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Telemetry;
import org.jspecify.annotations.Nullable;

/** Limits each user to {@code limits.request-rate}. Only the API's thread may use it. */
final class RequestRates {
    private static final int MAX_USERS = 200_000;

    private final int rate;
    private final int burst;
    private final Clock clock;
    private final Telemetry telemetry;
    private final Cache<UserId, TokenBucket> buckets;

    RequestRates(RequestLimits limits, Clock clock, Telemetry telemetry) {
        this.clock = clock;
        this.telemetry = telemetry;
        rate = limits.rate();
        burst = limits.burst() == 0 ? rate : limits.burst();
        // A bucket that has had the time to fill is the same as a new one. Caffeine may record an access up to a second
        // late, so allow more than that on top, or a busy user's empty bucket would be replaced by a full one.
        buckets = Caffeine.newBuilder()
                .expireAfterAccess(ofSeconds(burst).dividedBy(Math.max(1, rate)).plusSeconds(2))
                .maximumSize(MAX_USERS)
                .ticker(clock::nanos)
                .executor(Runnable::run)
                .evictionListener((@Nullable UserId user, @Nullable TokenBucket bucket, RemovalCause cause) ->
                        telemetry.count(Count.REQUEST_RATES_FORGOTTEN, cause == RemovalCause.SIZE ? 1 : 0))
                .build();
    }

    /** Counts one request, or refuses it. */
    void take(UserId user) {
        telemetry.users().count(Ranking.TRAFFIC, user);
        if (rate == 0) {
            return;
        }
        long now = clock.nanos();

        TokenBucket bucket = buckets.get(user, first -> new TokenBucket(rate, burst, now));
        if (!bucket.take(now)) {
            telemetry.count(Count.REQUESTS_RATE_LIMITED);
            telemetry.users().count(Ranking.REFUSALS, user);
            telemetry.users().hurt(Harm.RATE_LIMITED, user);
            throw new Refusal(
                    Refusal.Code.RATE_LIMITED,
                    "The limit is " + rate + " requests a second, in bursts of " + burst
                            + " (limits.request-rate, limits.request-burst).",
                    bucket.untilNext());
        }
    }
}
