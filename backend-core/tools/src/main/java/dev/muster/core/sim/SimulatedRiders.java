package dev.muster.core.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.PingRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/**
 * Simulated riders in the population's largest cities. Each sends its last two hours of pings first, as a phone does
 * that has been out of signal, and then pings every few minutes. They all run on one loop.
 */
final class SimulatedRiders implements AutoCloseable {
    private static final int USERS_PER_RIDER = 12;
    private static final int RIDERS_PER_CITY = 200;
    private static final double SPREAD_METERS = 2_500;
    private static final double ON_A_BREAK = 0.1;
    private static final Duration BACKLOG = ofMinutes(110);
    private static final int AT_ONCE = 64;

    private final BiFunction<UserId, PingRequest, CompletableFuture<?>> api;
    private final Loop loop;
    private final RandomGenerator random;
    private final FailureCount failures = new FailureCount("pings");

    private SimulatedRiders(BiFunction<UserId, PingRequest, CompletableFuture<?>> api, Loop loop, long seed) {
        this.api = api;
        this.loop = loop;
        random = new SplittableRandom(seed);
    }

    /** Starts the riders. A ping that fails is counted, and not sent again. */
    static SimulatedRiders start(
            int users, long seed, BiFunction<UserId, PingRequest, CompletableFuture<?>> api, Loop loop) {
        SimulatedRiders riders = new SimulatedRiders(api, loop, seed);
        int count = users / USERS_PER_RIDER;
        List<Population.Person> all =
                Population.inLargestCities("rider", count, 1 + count / RIDERS_PER_CITY, SPREAD_METERS, riders.random);
        loop.execute(() -> Futures.detach(Futures.inBatches(all, AT_ONCE, riders::begin)));
        return riders;
    }

    /** Logs how many pings failed. The pings themselves stop when the loop does. */
    @Override
    public void close() {
        failures.log();
    }

    private CompletableFuture<Void> begin(Population.Person rider) {
        return ping(
                rider.id(),
                new RandomWalk(rider, random),
                loop.clock().now().minusSeconds(random.nextLong(BACKLOG.toSeconds())),
                Duration.ZERO);
    }

    /** Sends the rider's pings from {@code at} up to now, and schedules the next. Completes when the past ones are sent. */
    private CompletableFuture<Void> ping(UserId rider, RandomWalk walk, Instant at, Duration elapsed) {
        Position position = walk.after(elapsed.dividedBy(4));
        PingRequest.Status status =
                random.nextDouble() < ON_A_BREAK ? PingRequest.Status.OFFLINE : PingRequest.Status.ONLINE;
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
