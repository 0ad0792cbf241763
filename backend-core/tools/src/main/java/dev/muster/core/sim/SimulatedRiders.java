package dev.muster.core.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.PingRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/**
 * Simulated riders. Each sends its last two hours of pings first, as a phone does
 * that has been out of signal, and then pings every few minutes. They all run on one loop.
 */
final class SimulatedRiders implements AutoCloseable {
    private static final double ON_A_BREAK = 0.1;
    static final Duration BACKLOG = ofMinutes(110);
    private static final int AT_ONCE = 64;

    private final BiFunction<UserId, PingRequest, CompletableFuture<?>> api;
    private final Loop loop;
    private final RandomGenerator random;
    private final FailureCount failures = new FailureCount("pings");

    SimulatedRiders(BiFunction<UserId, PingRequest, CompletableFuture<?>> api, Loop loop, long seed) {
        this.api = api;
        this.loop = loop;
        random = new SplittableRandom(seed);
    }

    /** Starts the riders. A ping that fails is counted, and not sent again. */
    void start(Mobility mobility) {
        List<Map.Entry<UserId, Movement>> all =
                List.copyOf(mobility.riders(random).entrySet());
        loop.execute(() ->
                Futures.detach(Futures.inBatches(all, AT_ONCE, rider -> begin(rider.getKey(), rider.getValue()))));
    }

    /** Logs how many pings failed. The pings themselves stop when the loop does. */
    @Override
    public void close() {
        failures.log();
    }

    private CompletableFuture<Void> begin(UserId rider, Movement movement) {
        return ping(
                rider, movement, loop.clock().now().minusSeconds(random.nextLong(BACKLOG.toSeconds())), Duration.ZERO);
    }

    /** Sends the rider's pings from {@code at} up to now, and schedules the next. Completes when the past ones are sent. */
    private CompletableFuture<Void> ping(UserId rider, Movement walk, Instant at, Duration elapsed) {
        Position position = walk.next(at, elapsed);
        if (position == null) {
            return loop.after(ofSeconds(1)).thenCompose(later -> ping(rider, walk, at, elapsed));
        }
        RiderStatus status = random.nextDouble() < ON_A_BREAK ? RiderStatus.OFFLINE : RiderStatus.ONLINE;
        Duration gap = ofSeconds(random.nextLong(5 * 60, 15 * 60));
        return api.apply(rider, new PingRequest(position.latitude(), position.longitude(), status, at.toString()))
                .handleAsync(
                        (reply, failure) -> {
                            if (failure != null) {
                                failures.add(failure);
                            }
                            return Duration.between(loop.clock().now(), at.plus(gap));
                        },
                        loop)
                .thenCompose(wait -> {
                    if (wait.isNegative()) {
                        return ping(rider, walk, at.plus(gap), gap);
                    }
                    loop.schedule(
                            wait,
                            () -> Futures.detach(ping(rider, walk, loop.clock().now(), gap)));
                    return Futures.done();
                });
    }
}
