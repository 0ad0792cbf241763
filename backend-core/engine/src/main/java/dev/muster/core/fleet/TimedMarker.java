package dev.muster.core.fleet;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Times each check of a shard, whether it succeeds or not. The time ends on the store's own thread, so a busy loop does not
 * make the shard look slow.
 */
record TimedMarker(LossMarker marker, ShardMap shards, Clock clock, Timings timings) implements LossMarker {
    @Override
    public CompletableFuture<Boolean> intact(int slot, boolean renew) {
        long asked = clock.nanos();
        CompletableFuture<Boolean> check = marker.intact(slot, renew);
        Futures.when(check, intact -> record(slot, asked), failure -> record(slot, asked));
        return check;
    }

    private void record(int slot, long askedNanos) {
        Duration took = Duration.ofNanos(clock.nanos() - askedNanos);
        shards.shards().stream()
                .filter(shard -> shard.holds(slot))
                .forEach(shard -> timings.record(Timing.STORE_LATENCY, shard.primary(), took));
    }
}
