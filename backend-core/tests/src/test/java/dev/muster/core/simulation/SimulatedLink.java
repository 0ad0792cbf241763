package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.testing.LoopCheck;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One process's connection to one store server. As on a real connection, calls are applied in the order sent, a call
 * that timed out may still be applied, and a reconnect may apply a call twice.
 */
final class SimulatedLink {
    private static final Duration TIMEOUT = ofSeconds(2);

    private final World world;
    private final SimulatedProcess process;

    /** Null for the durable store. */
    private final SimulatedShard shard;

    private long freeAt;

    SimulatedLink(World world, SimulatedProcess process, SimulatedShard shard) {
        this.world = world;
        this.process = process;
        this.shard = shard;
    }

    <T> CompletableFuture<T> send(Supplier<CompletableFuture<? extends T>> call) {
        NetworkConditions conditions = world.conditions;
        boolean durable = shard == null;
        CompletableFuture<T> answer = new CompletableFuture<>();
        Runnable fail = () -> deliver(() -> answer.completeExceptionally(new Unavailable("The store did not answer.")));
        if ((durable ? conditions.durableStoreDown : conditions.liveStoreDown || shard.away || process.isCutOff())
                || world.chance(conditions.commandsLost)) {
            world.time.after(!durable && shard.away ? TIMEOUT : world.upTo(TIMEOUT), fail);
            return answer;
        }
        boolean late = world.chance(conditions.commandsLate) || (durable && conditions.durableStoreSlow);
        boolean repeated = world.chance(conditions.commandsRepeated);
        boolean unanswered = world.chance(conditions.answersLost);
        freeAt = Math.max(
                freeAt + 1_000,
                world.time.nanos()
                        + (late ? world.upTo(TIMEOUT.multipliedBy(3).dividedBy(2)) : world.latency()).toNanos());
        freeAt = Math.max(freeAt, durable ? conditions.durableStoreBusyUntil : shard.busyUntil());
        long timesOutAt = world.time.nanos() + TIMEOUT.toNanos();
        boolean timesOut = unanswered || freeAt > timesOutAt;
        if (timesOut) {
            world.time.when(timesOutAt, fail);
        }
        world.time.when(freeAt, () -> {
            if (!durable && shard.away) { // It stopped while the call was on its way.
                if (!timesOut) {
                    world.time.when(timesOutAt, fail);
                }
                return;
            }
            if (repeated) {
                Futures.join(call.get().handle((first, failure) -> first));
            }
            CompletableFuture<? extends T> result = call.get();
            if (!unanswered) {
                deliver(() -> Futures.when(result, answer::complete, answer::completeExceptionally));
            }
        });
        return answer;
    }

    /**
     * Completes the call as if off the loop, as a real store's thread would. {@link LoopCheck} then catches code that
     * continues without returning to the loop.
     */
    private void deliver(Runnable answer) {
        process.execute(() -> LoopCheck.run(null, answer));
    }
}
