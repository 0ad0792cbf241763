package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Keeps a fixed number of pieces of work under way: each that ends starts the next. It finds how much a server can do. */
final class SaturatingLoad {
    private static final Duration TIMEOUT = ofSeconds(30);

    /** {@code failed} includes the work that never ended. */
    record Score(long done, long failed, double perSecond) {}

    private SaturatingLoad() {}

    /** Blocks until the work has ended. */
    static Score run(int atOnce, Duration time, Supplier<CompletableFuture<?>> work) {
        Semaphore room = new Semaphore(atOnce);
        AtomicLong done = new AtomicLong();
        long begun = 0;
        long start = System.nanoTime();
        while (System.nanoTime() - start < time.toNanos()) {
            if (room.tryAcquire()) {
                begun++;
                Futures.when(
                        work.get(),
                        any -> {
                            done.incrementAndGet();
                            room.release();
                        },
                        failure -> room.release());
            } else {
                LockSupport.parkNanos(500_000);
            }
        }
        double perSecond = done.get() * 1e9 / (System.nanoTime() - start);
        Polling.until(TIMEOUT, () -> room.availablePermits() == atOnce);
        return new Score(done.get(), begun - done.get(), perSecond);
    }
}
