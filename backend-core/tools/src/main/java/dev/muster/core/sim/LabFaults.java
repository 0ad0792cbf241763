package dev.muster.core.sim;

import static java.time.Duration.ofMillis;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.text.Durations;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The lab's faults. They spare the first node and the first primary, whose addresses the lab prints.
 *
 * @param process gives the current process of the node that is named {@code victim}
 * @param restart starts that node again, and blocks until it is ready
 */
record LabFaults(LocalRedis redis, String victim, Supplier<ChildProcess> process, Runnable restart, FaultRunner runner)
        implements Faults {
    private static final Duration PAUSE = ofMillis(450);
    private static final Duration PAUSE_EVERY = ofMillis(530);

    @Override
    public CompletableFuture<Fault> killNode() {
        return runner.run(() -> {
            process.get().close();
            return runner.killed(victim, restart);
        });
    }

    @Override
    public CompletableFuture<Fault> failShard() {
        return runner.run(() -> {
            int port = redis.primaries().get(1);
            redis.process(port).close();
            return new Fault(
                    "The primary on port " + port + " was killed, and comes back as a replica in "
                            + Durations.words(FaultRunner.DOWN_FOR) + ".",
                    "A primary is down",
                    runner.after(FaultRunner.DOWN_FOR, () -> redis.restart(port)));
        });
    }

    @Override
    public CompletableFuture<Fault> loseLiveStore() {
        return runner.run(() -> {
            redis.primaries().forEach(port -> redis.on(port, RedisCommands::flushall));
            return runner.lostData("Every primary was flushed.");
        });
    }

    @Override
    public CompletableFuture<Fault> stallNode() {
        return runner.run(() -> runner.stalling(victim, () -> {
            ChildProcess running = process.get();
            if (running.isAlive()) {
                running.freeze();
                Futures.detach(runner.after(FaultRunner.STALL, running::thaw));
            }
        }));
    }

    @Override
    public CompletableFuture<Fault> slowShard() {
        return runner.run(() -> {
            int port = redis.primaries().get(1);
            return runner.repeat(
                    "The primary on port " + port + " answers up to " + PAUSE.toMillis() + " ms late.",
                    "A primary is slow",
                    PAUSE_EVERY,
                    () -> redis.on(port, server -> server.clientPause(PAUSE.toMillis())));
        });
    }
}
